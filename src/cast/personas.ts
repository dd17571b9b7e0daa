import { createHash } from 'node:crypto';
import { basename, extname } from 'node:path';
import { z } from 'zod';
import type { Cast, Persona, StoredCard } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { Id, ImageUrl, Prose, section } from '../domain/fields.js';
import { LIMITS } from '../domain/limits.js';
import { foldName, shortId, spokenNames, toId } from '../domain/names.js';
import { EDITABLE_SCHEMAS, SETTING_DEFAULTS, SETTING_SCHEMAS } from '../domain/persona-settings.js';
import type { PersonaEdit, Space } from '../domain/space.js';
import { type ImageOrigin, unfenced } from './files.js';
import type { Avatar, CastSource } from './source.js';
import type { Parsed } from './yaml.js';
import { parseYaml } from './yaml.js';

const COLOURS = ['#f2735b', '#3f8fd8', '#8d6fd1', '#2fb58b', '#e3a52f', '#d95f9b', '#2aa9b8', '#86a83a'] as const;

/** A persona with the default for every other setting. */
function newPersona(essentials: Pick<Persona, 'id' | 'name' | 'voice' | 'source'>): Persona {
  const pick = createHash('sha256').update(essentials.id).digest().readUInt8() % COLOURS.length;
  return { ...SETTING_DEFAULTS, avatar: null, colour: COLOURS[pick] ?? COLOURS[0], ...essentials };
}

/** `base`, with whatever `changes` sets. */
export function overlay<Base extends object>(base: Base, changes: Partial<NoInfer<Base>> = {}): Base {
  return { ...base, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}

/** A persona with changes. Samples of the old voice do not carry over to a new one. */
function revise(persona: Persona, changes: Partial<Persona>): Persona {
  const revised = overlay(persona, changes);
  return revised.voice === persona.voice ? revised : { ...revised, samples: changes.samples ?? [] };
}

export function tooManyPersonas(count: number): string | null {
  if (count <= LIMITS.personas) return null;
  return `a cast holds at most ${LIMITS.personas} personas, and this one would have ${count}. Remove some.`;
}

interface CastFault {
  /** The cause and the remedy. */
  text: string;
  /** The settings that could be changed to fix it. */
  blamed: { id: string; key: keyof Persona }[];
}

/** Why these personas cannot be a cast, or null if they can. */
export function castFault(personas: readonly Persona[]): CastFault | null {
  const tooMany = tooManyPersonas(personas.length);
  if (tooMany) return { text: tooMany, blamed: [] };

  const owners = new Map<string, Persona>();
  for (const persona of personas) {
    for (const name of spokenNames(persona)) {
      const owner = owners.get(foldName(name)) ?? persona;
      owners.set(foldName(name), owner);
      if (owner === persona) continue;
      const text = `${owner.name} (${owner.id}) and ${persona.name} (${persona.id}) both answer to "${name}". Change a name or an alias.`;
      const keyOf = ({ aliases }: Persona): keyof Persona =>
        aliases.map(foldName).includes(foldName(name)) ? 'aliases' : 'name';
      return { text, blamed: [owner, persona].map((each) => ({ id: each.id, key: keyOf(each) })) };
    }
  }

  if (personas.some(({ safe, muted }) => safe && !muted)) return null;
  const text = 'nobody could answer a person in distress. Keep at least one persona that is safe and not muted.';
  return { text, blamed: personas.map(({ id, safe }) => ({ id, key: safe ? 'muted' : 'safe' })) };
}

const FrontMatter = section({ id: Id, ...SETTING_SCHEMAS });

/** What one file says about a persona. It may leave the rest to the file that it overrides. */
export interface PersonaFile {
  id: string;
  fields: Partial<Persona>;
  where: Parsed<unknown>['where'];
}

export async function readPersonaFile(files: CastSource, file: string, folder: string): Promise<PersonaFile> {
  const { frontMatter, body } = splitFrontMatter(file, unfenced(await files.readText(file)));
  const { values, where } = parseYaml(file, frontMatter, FrontMatter);
  const { id: ownId, avatar: image, ...fields } = values;
  const id = ownId || toId(basename(file, extname(file)));
  if (!id) throw new UsageError(`${file} needs a letter or a digit in its name, which is the persona's id. Rename it.`);
  const avatar = image ? await avatarOf(files, image, { file, folder, where: where('avatar') }) : undefined;
  return { id, fields: { ...fields, avatar, voice: body.trim() || undefined }, where };
}

/** The persona that a file describes, on top of the one that it overrides, if any. */
export function personaFrom(file: PersonaFile, source: Persona['source'], overridden: Persona | undefined): Persona {
  const { id, fields, where } = file;
  if (overridden) return revise(overridden, { ...fields, source });
  const { name, voice } = fields;
  if (!name) {
    throw new UsageError(
      `${where()}: this persona has no name. Start the file with three lines: "---", "name: Their Name" and "---". If it is not a persona, move it out of the folder.`,
    );
  }
  if (!voice) throw new UsageError(`${where()}: ${name} has no voice. Describe how they talk below the second "---".`);
  return overlay(newPersona({ id, name, voice, source }), fields);
}

/** The front matter is padded with blank lines, so that an error in it has the file's line number. */
function splitFrontMatter(file: string, text: string): { frontMatter: string; body: string } {
  const lines = text.split('\n');
  const isRule = (line = ''): boolean => /^(?:-{3,}|[—–]-?)$/.test(line.trim());
  const start = lines.findIndex((line) => line.trim() !== '');
  if (!isRule(lines[start])) {
    if (!/^\s*(?:name|role|aliases)\s*:/i.test(lines[start] ?? '')) return { frontMatter: '', body: text };
    throw new UsageError(
      `${file}, line ${start + 1}: settings belong between two "---" lines. Add one above this line.`,
    );
  }
  const end = lines.findIndex((line, index) => index > start && isRule(line));
  if (end === -1) {
    throw new UsageError(`${file}, line ${start + 1}: this "---" is never closed. Add another above the voice.`);
  }
  return {
    frontMatter: '\n'.repeat(start + 1) + lines.slice(start + 1, end).join('\n'),
    body: lines.slice(end + 1).join('\n'),
  };
}

async function avatarOf(files: CastSource, typed: string, from: ImageOrigin): Promise<Avatar> {
  if (!typed.includes('://')) return files.findAvatar(typed, from);
  const url = ImageUrl.safeParse(typed);
  if (url.success) return { url: url.data };
  throw new UsageError(`${from.where}: "avatar" ${url.error.issues[0]?.message}`);
}

const Changes = z
  .object({
    ...EDITABLE_SCHEMAS,
    avatarUrl: ImageUrl,
    voice: Prose.min(1, 'is empty. Describe how the persona talks.').refine(
      (voice) => Buffer.byteLength(voice) <= LIMITS.castFileBytes,
      `is larger than the limit of ${LIMITS.castFileBytes / 1024} KB. Shorten it.`,
    ),
  })
  .partial();

type Edit = Omit<PersonaEdit, 'cast'>;

export function editsFor(cast: Cast, space: Space): PersonaEdit[] {
  return space.personas.filter((edit) => edit.cast === cast.id);
}

/**
 * The cast as one space has edited it. Never throws: the cast's files may have changed since an edit was saved,
 * so an edit that is not valid, or is for a persona who has gone, is passed over.
 */
export function applyEdits(
  cast: Cast,
  edits: readonly Edit[],
  cards: readonly StoredCard[] = [],
  pictures: ReadonlyMap<string, Avatar> = new Map(),
): Cast {
  if (edits.length === 0) return cast;
  const personas = new Map(cast.personas.map((persona) => [persona.id, persona]));
  for (const edit of edits) {
    const persona = withEdit(personaFromCard(edit, cards) ?? personas.get(edit.id), edit);
    if (persona) personas.set(edit.id, overlay(persona, { avatar: pictures.get(edit.picture ?? '') }));
  }
  return { ...cast, personas: [...personas.values()] };
}

/** Checks a space's edits by the same rules as a persona's file. Throws a `UsageError` for the first mistake. */
export function checkEdits(cast: Cast, edits: readonly Edit[], cards: readonly StoredCard[] = []): void {
  for (const edit of edits) {
    const issue = Changes.safeParse(edit).error?.issues[0];
    if (issue) throw new UsageError(`The ${String(issue.path[0]).replace('Url', '')} of "${edit.id}" ${issue.message}`);
  }
  const fault = castFault(applyEdits(cast, edits, cards).personas);
  if (fault) throw new UsageError(`That cannot be saved: ${fault.text}`);
}

/** An id for a new persona that none of these has. */
export function freeId(name: string, personas: readonly { id: string }[]): string {
  const wanted = shortId(name);
  let id = wanted;
  for (let number = 2; personas.some((persona) => persona.id === id); number++) id = `${wanted}-${number}`;
  return id;
}

function personaFromCard({ id, name, card: cardId }: Edit, cards: readonly StoredCard[]): Persona | undefined {
  const card = cards.find((candidate) => candidate.id === cardId);
  if (!card || !name) return undefined;
  const { voice, lore, picture } = card;
  const avatar = picture ? { picture: card.id, png: Buffer.from(picture, 'base64') } : null;
  return { ...newPersona({ id, name, voice, source: 'space' }), imported: true, lore, avatar };
}

function withEdit(persona: Persona | undefined, edit: Edit): Persona | undefined {
  const changes = Changes.safeParse(edit).data;
  if (!changes) return undefined;
  const { avatarUrl, ...fields } = changes;
  const { name, voice } = fields;
  const base = persona ?? (name && voice ? newPersona({ id: edit.id, name, voice, source: 'space' }) : undefined);
  return base && revise(base, { ...fields, avatar: avatarUrl ? { url: avatarUrl } : undefined, source: 'space' });
}
