import { cp } from 'node:fs/promises';
import { isAbsolute, relative, resolve } from 'node:path';
import type { Settings } from '../app/settings.js';
import { cardOf } from '../cast/cards/export.js';
import { readCard } from '../cast/cards/read.js';
import { readCardFile } from '../cast/cards/unpack.js';
import { writeCard } from '../cast/cards/write.js';
import { filesIn, gatherProblems, isFolder } from '../cast/files.js';
import { ignoredFiles, loadCast, locateCast } from '../cast/load.js';
import { findPersona } from '../cast/names.js';
import { castFoldersIn } from '../cast/registry.js';
import { messageOf, UsageError } from '../domain/errors.js';
import { packagePath } from '../util/package.js';

export async function newCast(folder: string): Promise<void> {
  if ((await isFolder(folder)) && (await filesIn(folder, /./)).length > 0) {
    throw new UsageError(`${resolve(folder)} is not empty. Give a new or an empty folder.`);
  }
  await cp(packagePath('casts', '_template'), folder, { recursive: true, force: false }).catch((error) => {
    throw new UsageError(`${resolve(folder)} cannot be made (${messageOf(error)}). Choose another folder.`);
  });
  // A bare name could be taken for a built-in cast's.
  const path = isAbsolute(folder) || folder.startsWith('.') ? folder : `./${folder}`;
  const typed = /[^\w./-]/.test(path) ? JSON.stringify(path) : path;
  console.log(`Made a cast in ${path}. Edit its files, then:
  coterie cast check ${typed}
  COTERIE_CAST=${typed} coterie chat`);
}

async function describeCast(nameOrFolder: string): Promise<string> {
  const { id, personas, stages, categories, rules, reference, starters } = await loadCast(nameOrFolder);
  const { path, builtIn } = await locateCast(nameOrFolder);
  const ids = (items: { id: string }[]): string => items.map((item) => item.id).join(', ');
  const { expected, fallback, ...occasions } = rules;
  const wanted = [...stages.map(({ roles }) => roles), ...[occasions, expected, fallback].flatMap(Object.values)];
  const unplayed = [...new Set(wanted.flat())].filter((role) => personas.every((persona) => persona.role !== role));
  const inherited = builtIn ? [] : personas.filter(({ source }) => source === 'built-in');
  const unread = await ignoredFiles(path);
  const lines = [
    `Personas: ${personas.map(({ name, role }) => `${name} (${role})`).join(', ')}`,
    inherited.length > 0 && `From the built-in cast that this folder changes: ${ids(inherited)}`,
    `Stages: ${ids(stages)}`,
    `Categories: ${ids(categories)}`,
    `Reference passages: ${reference.length}`,
    `Starter playbooks: ${starters.playbooks.map(({ key }) => key).join(', ') || 'none'}`,
    unplayed.length > 0 && `Roles that a stage or a rule favours and nobody has: ${unplayed.join(', ')}`,
    unread.length > 0 &&
      `Not read: ${unread.join(', ')}. A cast is cast.yaml, playbooks.yaml, welcome.md, personas/*.md and reference/*.md.`,
  ];
  const verdict = unread.length > 0 ? 'loads, without some of its files' : 'has no mistakes';
  return [`The cast "${id}" ${verdict}.`, ...lines.filter(Boolean)].join('\n  ');
}

/** Checks one cast or, with none given, those that the settings name. */
export async function check(given: string | undefined, settings: () => Settings): Promise<void> {
  const named = async ({ COTERIE_CAST, COTERIE_CASTS_DIR }: Settings): Promise<string[]> => [
    COTERIE_CAST,
    ...(await castFoldersIn(COTERIE_CASTS_DIR)).filter((folder) => folder !== resolve(COTERIE_CAST)),
  ];
  const casts = given ? [(await isFolder(given)) ? resolve(given) : given] : await named(settings());
  const problems = gatherProblems();
  for (const cast of casts) await problems.attempt(async () => console.log(await describeCast(cast)));
  if (problems.any()) throw problems.error();
}

const HOW_TO_RENAME = '--name "Another Name"';

export async function importPersona(file: string, { into, name }: { into: string; name?: string }): Promise<void> {
  const card = await readCard(await readCardFile(file), { name, howToRename: HOW_TO_RENAME });
  const { files, unchecked } = await writeCard(card, resolve(into), HOW_TO_RENAME);
  const lore = card.lore ? `, with ${card.lore.entries.length} of its lorebook's entries` : '';
  console.log([`Imported ${card.name}${lore}:`, ...files.map((path) => `  ${relative('.', path)}`)].join('\n'));
  for (const warning of card.warnings) console.error(warning);
  if (card.pictureLost)
    console.error(
      'The picture is damaged, over 50 megapixels, or unreadable here, so the persona gets a generated face.',
    );
  if (unchecked) console.error(`${into} had mistakes before this import. "coterie cast check ${into}" lists them.`);
}

export async function exportPersona(name: string, { cast: from }: { cast: string }): Promise<void> {
  const cast = await loadCast((await isFolder(from)) ? resolve(from) : from);
  const persona = findPersona(cast, name);
  if (!persona)
    throw new UsageError(`"${cast.id}" has no such persona. It has ${cast.personas.map(({ id }) => id).join(', ')}.`);
  process.stdout.write(cardOf(cast, persona));
}
