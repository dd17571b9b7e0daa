import { z } from 'zod';
import type { Cast, Persona, StoredCard } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import type { PersonaEdit, Space } from '../domain/space.js';
import { castFault, newPersona, PERSONA_FIELDS, revise } from './persona.js';
import { ImageUrl, Prose } from './values.js';

const Changes = z
  .object({
    ...PERSONA_FIELDS,
    avatarUrl: ImageUrl,
    safe: z.boolean(),
    muted: z.boolean(),
    voice: Prose.min(1, 'is empty. Describe how the persona talks.').refine(
      (voice) => Buffer.byteLength(voice) <= LIMITS.castFileBytes,
      `is larger than the limit of ${LIMITS.castFileBytes / 1024} KB. Shorten it.`,
    ),
  })
  .partial();

/** An edit of a cast that is already known. */
type Edit = Omit<PersonaEdit, 'cast'>;

export function editsFor(cast: Cast, space: Space): PersonaEdit[] {
  return space.personas.filter((edit) => edit.cast === cast.id);
}

/**
 * The cast as one space has edited it. Never throws: the cast's files may have changed since an edit was saved,
 * so an edit that is not valid, or is for a persona who has gone, is passed over.
 */
export function applyEdits(cast: Cast, edits: readonly Edit[], cards: readonly StoredCard[] = []): Cast {
  if (edits.length === 0) return cast;
  const personas = new Map(cast.personas.map((persona) => [persona.id, persona]));
  for (const edit of edits) {
    const persona = edited(imported(edit, cards) ?? personas.get(edit.id), edit);
    if (persona) personas.set(edit.id, persona);
  }
  return { ...cast, personas: [...personas.values()] };
}

/** Holds a space's edits to the rules for files. Throws a `UsageError` for the first that they break. */
export function checkEdits(cast: Cast, edits: readonly Edit[], cards: readonly StoredCard[] = []): void {
  for (const edit of edits) {
    const issue = Changes.safeParse(edit).error?.issues[0];
    if (issue) throw new UsageError(`The ${String(issue.path[0]).replace('Url', '')} of "${edit.id}" ${issue.message}`);
  }
  const fault = castFault(applyEdits(cast, edits, cards).personas);
  if (fault) throw new UsageError(`That cannot be saved: ${fault.text}`);
}

function imported({ id, name, card: cardId }: Edit, cards: readonly StoredCard[]): Persona | undefined {
  const card = cards.find((candidate) => candidate.id === cardId);
  if (!card || !name) return undefined;
  const { voice, lore, picture } = card;
  const avatar = picture ? { card: card.id, png: Buffer.from(picture, 'base64') } : null;
  return { ...newPersona({ id, name, voice, source: 'space' }), imported: true, lore, avatar };
}

function edited(persona: Persona | undefined, edit: Edit): Persona | undefined {
  const changes = Changes.safeParse(edit).data;
  if (!changes) return undefined;
  const { avatarUrl, ...fields } = changes;
  const { name, voice } = fields;
  const base = persona ?? (name && voice ? newPersona({ id: edit.id, name, voice, source: 'space' }) : undefined);
  return base && revise(base, { ...fields, avatar: avatarUrl ? { url: avatarUrl } : undefined, source: 'space' });
}
