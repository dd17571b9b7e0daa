import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import type { LoreEntry } from '../../domain/cast.js';
import { messageOf, UsageError } from '../../domain/errors.js';
import { shortId } from '../../domain/names.js';
import { filesIn, isFolder } from '../files.js';
import { DEFAULT_CAST, loadCast, PERSONA_FILE, personaFilesIn, SETTINGS_FILE, subfolder } from '../load.js';
import { checkTextSize } from './fields.js';
import type { Card } from './read.js';

export interface Imported {
  /** The persona's file first. */
  files: string[];
  /** The folder had mistakes already, so how the persona fits with the rest is not known. */
  unchecked: boolean;
}

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

function entrySettings({ keys, also, always, matchCase, priority, text }: LoreEntry): object {
  const options = {
    always: always || undefined,
    'match-case': matchCase || undefined,
    priority: priority || undefined,
  };
  return { keys: unlessEmpty(keys), also: unlessEmpty(also), ...options, text };
}

function personaText({ name, aliases, lore, voice, greeting }: Card, rest: { avatar?: string; safe: boolean }): string {
  const entries = lore?.entries.map(entrySettings);
  const settings = {
    name,
    aliases: unlessEmpty(aliases),
    ...rest,
    imported: true,
    greeting: greeting || undefined,
    lore: lore ? { depth: lore.depth, tokens: lore.tokens ?? undefined, entries } : undefined,
  };
  // Each text is quoted and on one line, so that nothing in a card can pass for a setting or for the closing "---".
  const style = { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', doubleQuotedAsJSON: true } as const;
  return `---\n${stringify(settings, { ...style, lineWidth: 0 })}---\n\n${voice}\n`;
}

/** A file named after a built-in persona would change that persona, and one called `notes` would be passed over. */
async function idFor(name: string): Promise<string> {
  const id = shortId(name);
  const builtIn = (await loadCast(DEFAULT_CAST)).personas.some((persona) => persona.id === id);
  return builtIn || !PERSONA_FILE.test(`${id}.md`) ? `${id}-card` : id;
}

async function isBlank(folder: string): Promise<boolean> {
  if (!(await isFolder(folder))) return true;
  return (await personaFilesIn(folder)).length + (await filesIn(folder, SETTINGS_FILE)).length === 0;
}

async function create(file: string, content: string | Buffer, howToRename: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, content, { flag: 'wx' });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST' && syscall === 'open') {
      throw new UsageError(`${file} exists already. Delete it, or import the card with ${howToRename}.`);
    }
    // A full disk leaves an empty file behind.
    if (syscall === 'write') await rm(file, { force: true });
    throw new UsageError(
      `${file} cannot be written (${messageOf(error)}). Choose a folder that you can write to, on a disk with room.`,
    );
  }
}

/** Adds a card to a cast's folder, given by its absolute path. It overwrites nothing, and on failure leaves no file. */
export async function writeCard(card: Card, folder: string, howToRename: string): Promise<Imported> {
  const id = await idFor(card.name);
  const blank = await isBlank(folder);
  const before = blank ? undefined : await loadCast(folder).catch(() => undefined);
  const personas = (await isFolder(folder)) ? await subfolder(folder, 'personas') : undefined;
  const avatar = card.picture ? `avatars/${id}.png` : (card.pictureUrl ?? undefined);
  // A card is a stranger's text, so it is marked safe for people in distress only when the cast has nobody else.
  const text = personaText(card, { avatar, safe: !before });
  checkTextSize(Buffer.byteLength(text));

  const contents = new Map<string, string | Buffer>([[join(personas ?? folder, `${id}.md`), text]]);
  if (avatar && card.picture) contents.set(join(folder, avatar), card.picture);
  contents.set(
    join(folder, 'cards', `${id}.${card.original.trimStart().startsWith('{') ? 'json' : 'yaml'}`),
    card.original,
  );

  const files: string[] = [];
  const unchecked = !blank && !before;
  try {
    for (const [file, content] of contents) {
      await create(file, content, howToRename);
      files.push(file);
    }
    if (!unchecked) await checkFit(folder, before?.personas.length ?? 0, howToRename);
    return { files, unchecked };
  } catch (error) {
    await Promise.all(files.map((file) => rm(file)));
    throw error;
  }
}

async function checkFit(folder: string, before: number, howToRename: string): Promise<void> {
  const fault = await loadCast(folder).then(
    ({ personas }) => (personas.length > before ? undefined : 'It would replace a persona of the same id.'),
    messageOf,
  );
  if (!fault) return;
  throw new UsageError(
    `The card does not fit in this cast, and was not imported. ${fault}\nTo rename it, use ${howToRename}.`,
  );
}
