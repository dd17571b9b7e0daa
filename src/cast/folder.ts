import { basename, extname } from 'node:path';
import type { Persona } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { type CastFile, parseCastFile } from './cast-file.js';
import { filesIn, findImage, IMAGE, readText } from './files.js';
import { toId } from './names.js';
import { tooMany } from './persona.js';
import { type PersonaFile, readPersonaFile } from './persona-file.js';

/** What one folder holds, before it is laid over any other. */
export interface CastFolder {
  source: Persona['source'];
  settings: CastFile | undefined;
  welcome: string | undefined;
  personas: PersonaFile[];
  /** The images in `avatars/`, by the id in their names. */
  avatars: Map<string, string>;
}

/** Any Markdown file, other than those that folders usually have for another purpose. */
const PERSONA_FILE = /^(?!(?:welcome|readme|licen[cs]e|changelog|contributing|notes)\.|_).+\.(?:md|markdown)$/i;

export async function readFolder(folder: string, source: Persona['source']): Promise<CastFolder> {
  const [settings] = await filesIn(folder, /^cast\.ya?ml$/i);
  const [welcome] = await filesIn(folder, /^welcome\.md$/i);
  return {
    source,
    settings: settings === undefined ? undefined : parseCastFile(settings, await readText(settings)),
    welcome: welcome && (await readText(welcome)).trim(),
    personas: await readPersonas(folder),
    avatars: await findAvatars(folder),
  };
}

async function readPersonas(folder: string): Promise<PersonaFile[]> {
  const [subfolder] = await filesIn(folder, /^personas$/i);
  const files = [...(await filesIn(folder, PERSONA_FILE)), ...(await filesIn(subfolder, PERSONA_FILE))];
  const crowded = tooMany(files.length);
  if (crowded) throw new UsageError(`${folder}: ${crowded}`);

  const personas: PersonaFile[] = [];
  for (const file of files) {
    const persona = await readPersonaFile(file, folder);
    const twin = personas.findIndex(({ id }) => id === persona.id);
    if (twin !== -1)
      throw new UsageError(`${files[twin]} and ${file} are both the persona "${persona.id}". Rename one.`);
    personas.push(persona);
  }
  return personas;
}

async function findAvatars(folder: string): Promise<Map<string, string>> {
  const [subfolder] = await filesIn(folder, /^avatars$/i);
  const avatars = new Map<string, string>();
  for (const file of await filesIn(subfolder, IMAGE)) {
    avatars.set(toId(basename(file, extname(file))), await findImage(basename(file), { file, folder, where: folder }));
  }
  return avatars;
}
