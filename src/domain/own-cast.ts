import { z } from 'zod';
import { KINDS, Lore } from './cast.js';
import { LIMITS } from './limits.js';
import { type PersonaSettings, SETTING_DEFAULTS } from './persona-settings.js';

// A cast that belongs to a space: how it is stored, and the form in which commands and the studio edit it.

export const OWN_CAST_LIMITS = {
  /** For each space. */
  casts: 20,
  pictures: 200,
  idCharacters: 32,
  /** All of one cast's text. */
  bytes: 2 * 1024 * 1024,
  /** For each cast. The oldest go first. */
  versions: 30,
  versionsBytes: 6 * 1024 * 1024,
} as const;

/** The files of a cast's folder at one time. They never change: an edit adds a version. */
export const CastVersion = z.object({
  id: z.string(),
  space: z.string(),
  cast: z.string(),
  number: z.number(),
  files: z.array(z.object({ path: z.string(), text: z.string() })),
  pictures: z.array(z.object({ path: z.string(), id: z.string() })),
  /** What was changed, in a few words, and by whom. */
  change: z.string(),
  person: z.string().nullable(),
  personName: z.string().nullable(),
  storedAt: z.number(),
});
export type CastVersion = z.infer<typeof CastVersion>;

/** A persona's face. Its id is a hash of the rest, and part of its public address. */
export const Picture = z.object({
  id: z.string(),
  space: z.string(),
  cast: z.string(),
  /** In base64. */
  png: z.string(),
});
export type Picture = z.infer<typeof Picture>;

/** Its `avatar` is a web address, the path of the picture that it has, a new picture as a `data:` URL, or empty. */
export interface PersonaDraft extends PersonaSettings {
  id: string;
  voice: string;
}

export const NEW_PERSONA: PersonaDraft = { ...SETTING_DEFAULTS, id: '', voice: '' };

// These check only the shape. The values are checked by the loader, as those of any cast's files are.

const Words = z.array(z.string());
const ByName = z.record(z.string(), Words);

const StageDraft = z.object({
  id: z.string(),
  instructions: z.string().default(''),
  roles: Words.default([]),
  voice: z.string().default(''),
  speech: z.string().or(z.record(z.string(), z.string())).default(''),
  tools: Words.default([]),
  exits: z.array(z.object({ on: z.string(), to: z.string() })).default([]),
  transition: z.string().default(''),
  /** An empty `next` is the following stage. */
  limit: z.object({ turns: z.number(), next: z.string(), line: z.string() }).partial().default({}),
});
export type StageDraft = z.infer<typeof StageDraft>;

const CastSettings = z.object({
  purpose: z.string(),
  kind: z.enum(KINDS),
  /** Empty for the usual notice. */
  welcome: z.string(),
  lore: Lore.nullable(),
  stages: z.array(StageDraft),
  categories: z.array(z.object({ id: z.string(), topics: Words })),
  styles: z.record(z.string(), z.object({ instructions: z.string(), roles: Words })),
  rules: z.record(z.string(), z.union([Words, ByName])),
  reference: z.array(z.object({ name: z.string(), text: z.string() })),
  /** The text of playbooks.yaml. */
  playbooks: z.string(),
});

export interface CastDraft extends z.infer<typeof CastSettings> {
  personas: PersonaDraft[];
}

const PersonaPatch = z
  .looseObject({ name: z.string(), voice: z.string(), avatar: z.string(), lore: Lore.nullable() })
  .partial() as z.ZodType<Partial<PersonaDraft>, Partial<PersonaDraft>>;

/** Only what is to change, so that two admins at once lose nothing. A persona with a new id joins, and null removes one. */
export const CastPatch = CastSettings.extend({
  personas: z
    .record(z.string(), PersonaPatch.nullable())
    .refine((all) => Object.keys(all).length <= 2 * LIMITS.personas, `may be ${LIMITS.personas} at most.`),
}).partial();
export type CastPatch = z.infer<typeof CastPatch>;

export function patched(draft: CastDraft, { personas: changes = {}, ...settings }: CastPatch): CastDraft {
  const personas = new Map(draft.personas.map((persona) => [persona.id, persona]));
  for (const [id, fields] of Object.entries(changes)) {
    if (fields) personas.set(id, { ...(personas.get(id) ?? NEW_PERSONA), ...fields, id });
    else personas.delete(id);
  }
  return { ...draft, ...settings, personas: [...personas.values()] };
}
