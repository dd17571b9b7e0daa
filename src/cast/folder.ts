import { basename, extname } from 'node:path';
import type { Passage, Persona } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import { toId } from '../text/names.js';
import { type CastFile, parseCastFile } from './cast-file.js';
import { filesIn, findImage, IMAGE, readText } from './files.js';
import { tooMany } from './persona.js';
import { type PersonaFile, readPersonaFile } from './persona-file.js';
import { type PlaybooksFile, parsePlaybooks } from './playbooks.js';
import type { Problems } from './problems.js';
import { passagesOf } from './reference.js';

/** What one folder holds, before it is laid over any other. A file with a mistake in it is left out. */
export interface CastFolder {
  source: Persona['source'];
  settings: CastFile | undefined;
  playbooks: PlaybooksFile | undefined;
  welcome: string | undefined;
  personas: PersonaFile[];
  /** The images in `avatars/`, by the id in their names. */
  avatars: Map<string, string>;
  /** The notes in `reference/`, by the id in their names. */
  reference: Map<string, Passage[]>;
}

/** Any Markdown file, other than those that folders usually have for another purpose. */
export const PERSONA_FILE = /^(?!(?:welcome|readme|licen[cs]e|changelog|contributing|notes)\.|_).+\.(?:md|markdown)$/i;
export const SETTINGS_FILE = /^cast\.ya?ml$/i;
export const PLAYBOOKS_FILE = /^playbooks\.ya?ml$/i;
export const WELCOME_FILE = /^welcome\.md$/i;
export const REFERENCE_FILE = /^(?!_).+\.(?:md|markdown|txt)$/i;

const idOf = (file: string): string => toId(basename(file, extname(file)));

export async function subfolder(folder: string, name: string): Promise<string | undefined> {
  return (await filesIn(folder, new RegExp(`^${name}$`, 'i')))[0];
}

export async function personaFilesIn(folder: string): Promise<string[]> {
  const below = await subfolder(folder, 'personas');
  return [...(await filesIn(folder, PERSONA_FILE)), ...(await filesIn(below, PERSONA_FILE))];
}

export async function readFolder(folder: string, source: Persona['source'], problems: Problems): Promise<CastFolder> {
  async function read<Value>(name: RegExp, parse: (file: string, text: string) => Value): Promise<Value | undefined> {
    const [file] = await filesIn(folder, name);
    return file === undefined ? undefined : problems.attempt(async () => parse(file, await readText(file)));
  }
  return {
    source,
    settings: await read(SETTINGS_FILE, parseCastFile),
    playbooks: await read(PLAYBOOKS_FILE, parsePlaybooks),
    welcome: await read(WELCOME_FILE, (_file, text) => text.trim()),
    personas: await readPersonas(folder, problems),
    avatars: await findAvatars(folder, problems),
    reference: await readReference(folder, problems),
  };
}

async function readPersonas(folder: string, problems: Problems): Promise<PersonaFile[]> {
  const files = await personaFilesIn(folder);
  const crowded = tooMany(files.length);
  if (crowded) throw new UsageError(`${folder}: ${crowded}`);

  const personas: PersonaFile[] = [];
  const fileOf = new Map<string, string>();
  for (const file of files) {
    const persona = await problems.attempt(() => readPersonaFile(file, folder));
    if (!persona) continue;
    const twin = fileOf.get(persona.id);
    if (twin) problems.add(`${twin} and ${file} are both the persona "${persona.id}". Rename one.`);
    else personas.push(persona);
    fileOf.set(persona.id, file);
  }
  return personas;
}

async function findAvatars(folder: string, problems: Problems): Promise<Map<string, string>> {
  const avatars = new Map<string, string>();
  for (const file of await filesIn(await subfolder(folder, 'avatars'), IMAGE)) {
    const image = await problems.attempt(() => findImage(basename(file), { file, folder, where: folder }));
    if (image) avatars.set(idOf(file), image);
  }
  return avatars;
}

async function readReference(folder: string, problems: Problems): Promise<Map<string, Passage[]>> {
  const notes = new Map<string, Passage[]>();
  let bytes = 0;
  for (const file of await filesIn(await subfolder(folder, 'reference'), REFERENCE_FILE)) {
    const text = (await problems.attempt(() => readText(file))) ?? '';
    bytes += Buffer.byteLength(text);
    if (bytes > LIMITS.referenceBytes) {
      problems.add(
        `${file} takes the reference notes past the limit of ${LIMITS.referenceBytes / 1024} KB. Remove some.`,
      );
      break;
    }
    notes.set(basename(file).toLowerCase(), passagesOf(file, text));
  }
  return notes;
}
