import { basename, dirname, extname, relative, resolve } from 'node:path';
import type { Cast, Persona } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { suggest } from '../domain/fields.js';
import { LIMITS } from '../domain/limits.js';
import { toId } from '../domain/names.js';
import { packagePath } from '../util/package.js';
import type { CastFile } from './cast-file.js';
import { mergeCastFiles, parseCastFile } from './cast-file.js';
import type { Problems } from './files.js';
import { filesIn, gatherProblems, IMAGE, isFolder, readText } from './files.js';
import { findPersona } from './names.js';
import { passagesOf } from './passages.js';
import type { PersonaFile } from './personas.js';
import { castFault, personaFrom, readPersonaFile, tooManyPersonas } from './personas.js';
import type { PlaybooksFile } from './playbooks.js';
import { parsePlaybooks, startersFrom } from './playbooks.js';
import { type Avatar, type CastFiles, type CastSource, DISK, inMemory } from './source.js';

/** What one folder holds, before it is merged with the cast that it extends. A file with a mistake in it is left out. */
interface CastFolder {
  source: Persona['source'];
  settings: CastFile | undefined;
  playbooks: (PlaybooksFile & { text: string }) | undefined;
  welcome: string | undefined;
  personas: PersonaFile[];
  /** The images in `avatars/`, by the id in their names. */
  avatars: Map<string, Avatar>;
  /** The notes in `reference/`, by file name. */
  reference: Map<string, { name: string; text: string }>;
}

/** Any Markdown file, other than those that folders usually have for another purpose. */
export const PERSONA_FILE = /^(?!(?:welcome|readme|licen[cs]e|changelog|contributing|notes)\.|_).+\.(?:md|markdown)$/i;
export const SETTINGS_FILE = /^cast\.ya?ml$/i;
const PLAYBOOKS_FILE = /^playbooks\.ya?ml$/i;
const WELCOME_FILE = /^welcome\.md$/i;
const REFERENCE_FILE = /^(?!_).+\.(?:md|markdown|txt)$/i;

const idOf = (file: string): string => toId(basename(file, extname(file)));

export async function subfolder(folder: string, name: string, files = DISK): Promise<string | undefined> {
  return (await files.filesIn(folder, new RegExp(`^${name}$`, 'i')))[0];
}

export async function personaFilesIn(folder: string, files = DISK): Promise<string[]> {
  const below = await subfolder(folder, 'personas', files);
  return [...(await files.filesIn(folder, PERSONA_FILE)), ...(await files.filesIn(below, PERSONA_FILE))];
}

async function readFolder(
  folder: string,
  source: Persona['source'],
  problems: Problems,
  files = DISK,
): Promise<CastFolder> {
  async function read<Value>(name: RegExp, parse: (file: string, text: string) => Value): Promise<Value | undefined> {
    const [file] = await files.filesIn(folder, name);
    return file === undefined ? undefined : problems.attempt(async () => parse(file, await files.readText(file)));
  }
  return {
    source,
    settings: await read(SETTINGS_FILE, parseCastFile),
    playbooks: await read(PLAYBOOKS_FILE, (file, text) => ({ ...parsePlaybooks(file, text), text })),
    welcome: await read(WELCOME_FILE, (_file, text) => text.trim()),
    personas: await readPersonas(files, folder, problems),
    avatars: await findAvatars(files, folder, problems),
    reference: await readReference(files, folder, problems),
  };
}

async function readPersonas(source: CastSource, folder: string, problems: Problems): Promise<PersonaFile[]> {
  const files = await personaFilesIn(folder, source);
  const tooMany = tooManyPersonas(files.length);
  if (tooMany) throw new UsageError(`${folder || 'This cast'}: ${tooMany}`);

  const personas: PersonaFile[] = [];
  const fileOf = new Map<string, string>();
  for (const file of files) {
    const persona = await problems.attempt(() => readPersonaFile(source, file, folder));
    if (!persona) continue;
    const duplicate = fileOf.get(persona.id);
    if (duplicate) problems.add(`${duplicate} and ${file} are both the persona "${persona.id}". Rename one.`);
    else personas.push(persona);
    fileOf.set(persona.id, file);
  }
  return personas;
}

async function findAvatars(files: CastSource, folder: string, problems: Problems): Promise<CastFolder['avatars']> {
  const avatars = new Map<string, Avatar>();
  for (const file of await files.filesIn(await subfolder(folder, 'avatars', files), IMAGE)) {
    const image = await problems.attempt(() => files.findAvatar(basename(file), { file, folder, where: folder }));
    if (image) avatars.set(idOf(file), image);
  }
  return avatars;
}

async function readReference(files: CastSource, folder: string, problems: Problems): Promise<CastFolder['reference']> {
  const notes: CastFolder['reference'] = new Map();
  let bytes = 0;
  for (const file of await files.filesIn(await subfolder(folder, 'reference', files), REFERENCE_FILE)) {
    const text = (await problems.attempt(() => files.readText(file))) ?? '';
    bytes += Buffer.byteLength(text);
    if (bytes > LIMITS.referenceBytes) {
      problems.add(
        `${file} takes the reference notes past the limit of ${LIMITS.referenceBytes / 1024} KB. Remove some.`,
      );
      break;
    }
    notes.set(basename(file).toLowerCase(), { name: basename(file), text });
  }
  return notes;
}

export const DEFAULT_CAST = 'friends';

export async function builtInCasts(): Promise<string[]> {
  return (await filesIn(packagePath('casts'), /^[a-z][a-z-]*$/)).map((path) => basename(path));
}

/** Where a cast's files are. A bare name means the built-in cast, if there is one of that name. */
export async function locateCast(nameOrFolder: string): Promise<{ path: string; builtIn: boolean }> {
  const names = await builtInCasts();
  const name = nameOrFolder.trim().toLowerCase();
  if (names.includes(name)) return { path: packagePath('casts', name), builtIn: true };
  const path = resolve(nameOrFolder);
  if (await isFolder(path)) return { path, builtIn: false };
  throw new UsageError(
    `There is no cast "${nameOrFolder}": ${path} is not a folder. Give a folder of persona files, or a built-in cast: ${names.join(', ')}.`,
  );
}

/** Loads a built-in cast by name, or an operator's folder. Its mistakes are one `UsageError`, with a line for each. */
export async function loadCast(nameOrFolder: string): Promise<Cast> {
  const { path, builtIn } = await locateCast(nameOrFolder);
  const problems = gatherProblems();
  const folder = await readFolder(path, builtIn ? 'built-in' : 'folder', problems);
  const base = builtIn ? undefined : await baseOf(path, folder, problems);
  return assemble(path, base ? [base, folder] : [folder], problems);
}

/** Loads the files of a space's own cast, by the same rules. It may be empty, and it extends nothing. */
export async function loadCastFiles(id: string, files: CastFiles): Promise<Cast> {
  const problems = gatherProblems();
  const folder = await readFolder('', 'space', problems, inMemory(files));
  if (folder.settings?.values.extends) {
    problems.add(`${folder.settings.where('extends')}: a space's own cast cannot extend another. Copy that one.`);
  }
  return assemble(id, [folder], problems);
}

/** The built-in cast that a folder extends, unless the folder is a cast of its own. */
async function baseOf(path: string, folder: CastFolder, problems: Problems): Promise<CastFolder | undefined> {
  const { settings, personas } = folder;
  const builtIn = await builtInCasts();
  const read = (name: string): Promise<CastFolder> => readFolder(packagePath('casts', name), 'built-in', problems);
  if (settings) {
    const name = settings.values.extends;
    if (!name) return undefined;
    if (builtIn.includes(name)) return read(name);
    problems.add(`${settings.where('extends')}: there is no built-in cast "${name}". ${suggest(name, builtIn)}`);
  }
  // With a mistake in cast.yaml the base is a guess, which serves only to go on checking the other files.
  const candidates = (await filesIn(path, SETTINGS_FILE)).length > 0 ? builtIn : [DEFAULT_CAST];
  // A folder with only new personas is a cast of its own. Its owner would not expect the built-in ones as well.
  return (await Promise.all(candidates.map(read))).find(
    (base) => personas.length === 0 || personas.some(({ id }) => base.personas.some((persona) => persona.id === id)),
  );
}

const isOwn = (folders: CastFolder[]): boolean => folders[0]?.source === 'space';

function wholeCastFault(path: string, personas: Persona[], folders: CastFolder[]): string | undefined {
  if (personas.length === 0) {
    if (isOwn(folders)) return undefined;
    return `${path} has no personas. Add a persona file, or "extends: ${DEFAULT_CAST}" to its cast.yaml.`;
  }
  const fault = castFault(personas);
  if (!fault) return undefined;
  const files = folders.at(-1)?.personas ?? [];
  const places = fault.blamed.flatMap(({ id, key }) => files.find((file) => file.id === id)?.where(key) ?? []);
  return `${places.at(-1) ?? path}: ${fault.text}`;
}

async function assemble(path: string, folders: CastFolder[], problems: Problems): Promise<Cast> {
  const personas = await mergePersonas(folders, problems);
  // A file that was left out for a mistake can cause errors in the whole cast, so those are checked only without any.
  const complete = !problems.any();
  const fault = complete && wholeCastFault(path, personas, folders);
  if (fault) problems.add(fault);

  const defaults = packagePath('casts', '_defaults', 'cast.yaml');
  const own = folders.flatMap((folder) => folder.settings ?? []);
  const settings = mergeCastFiles(parseCastFile(defaults, await readText(defaults)), own, problems);
  const playbooks = folders.findLast((folder) => folder.playbooks)?.playbooks;
  // A space removes a persona without first editing the playbooks that name its role.
  const inherited = playbooks !== folders.at(-1)?.playbooks || isOwn(folders);
  const { starters, faults } = playbooks
    ? startersFrom(playbooks, { ...settings, personas }, inherited)
    : { starters: { archetypes: [], playbooks: [] }, faults: [] };
  // An inherited playbook that no longer fits is left out without complaint.
  if (complete && !inherited) faults.forEach(problems.add);
  if (problems.any()) throw problems.error();

  const { welcome, source = 'built-in' } = folders.findLast((folder) => folder.welcome) ?? {};
  const notes = [...new Map(folders.flatMap((folder) => [...folder.reference])).values()];
  const reference = notes.flatMap(({ name, text }) => passagesOf(name, text));
  return {
    id: toId(basename(path)) || 'cast',
    personas,
    reference,
    starters,
    texts: { welcome: welcome ?? '', playbooks: playbooks?.text ?? '', reference: notes },
    ...settings,
    welcomeIsBuiltIn: source === 'built-in',
    welcome: welcome ?? (await readText(packagePath('casts', '_defaults', 'welcome.md'))).trim(),
  };
}

async function mergePersonas(folders: CastFolder[], problems: Problems): Promise<Persona[]> {
  const personas = new Map<string, Persona>();
  for (const { settings, source, personas: files, avatars } of folders) {
    for (const [index, name] of settings?.values.without?.entries() ?? []) {
      const removed = findPersona({ personas: [...personas.values()] }, name);
      if (!removed) {
        const remedy =
          personas.size > 0 ? suggest(toId(name), [...personas.keys()]) : 'Add "extends" or remove "without".';
        problems.add(`${settings?.where('without', index)}: there is no "${name}" to leave out. ${remedy}`);
        break;
      }
      personas.delete(removed.id);
    }
    for (const file of files) {
      await problems.attempt(() => personas.set(file.id, personaFrom(file, source, personas.get(file.id))));
    }
    for (const [id, avatar] of avatars) {
      const persona = personas.get(id);
      const namesAnother = files.some((file) => file.id === id && file.fields.avatar);
      if (persona && !namesAnother) personas.set(id, { ...persona, avatar, source });
    }
  }
  return [...personas.values()];
}

/** Files that look like part of a cast. Pictures are left out, since a persona's file may name any of them. */
const CAST_TEXT_FILE = /^(?!_|(?:readme|licen[cs]e|changelog|contributing|notes)\.).+\.(?:md|markdown|txt|ya?ml)$/i;

const READ_IN: Record<string, RegExp[]> = {
  '.': [PERSONA_FILE, SETTINGS_FILE, PLAYBOOKS_FILE, WELCOME_FILE],
  personas: [PERSONA_FILE],
  reference: [REFERENCE_FILE],
};

/** Whether the loader reads the text file at that path in a cast's folder. */
export function isRead(path: string): boolean {
  const folder = dirname(path).toLowerCase();
  return Object.hasOwn(READ_IN, folder) && (READ_IN[folder] ?? []).some((name) => name.test(basename(path)));
}

/** The files in a cast's folder, and one level down, that look like part of it but are not read, by their name or place. */
export async function ignoredFiles(folder: string): Promise<string[]> {
  const ignored: string[] = [];
  for (const place of [folder, ...(await filesIn(folder, /^[^_]/))]) {
    if (!(await isFolder(place))) continue;
    const paths = (await filesIn(place, CAST_TEXT_FILE)).map((file) => relative(folder, file));
    ignored.push(...paths.filter((path) => !isRead(path)));
  }
  return ignored;
}
