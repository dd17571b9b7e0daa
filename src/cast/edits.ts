import { z } from 'zod';
import type { Cast, Persona } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import type { PersonaEdit } from '../domain/space.js';
import { castFault, newPersona, overlay, PERSONA_FIELDS } from './persona.js';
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

/**
 * The cast as one space has edited it. Never throws: the cast's files may have changed since an edit was saved,
 * so an edit that is not valid, or is for a persona who has gone, is passed over.
 */
export function applyEdits(cast: Cast, edits: readonly PersonaEdit[]): Cast {
  if (edits.length === 0) return cast;
  const personas = new Map(cast.personas.map((persona) => [persona.id, persona]));
  for (const edit of edits) {
    const persona = edited(personas.get(edit.id), edit);
    if (persona) personas.set(edit.id, persona);
  }
  return { ...cast, personas: [...personas.values()] };
}

/** Holds a space's edits to the rules for files. Throws a `UsageError` for the first that they break. */
export function checkEdits(cast: Cast, edits: readonly PersonaEdit[]): void {
  for (const edit of edits) {
    const issue = Changes.safeParse(edit).error?.issues[0];
    if (issue) throw new UsageError(`The ${String(issue.path[0]).replace('Url', '')} of "${edit.id}" ${issue.message}`);
  }
  const fault = castFault(applyEdits(cast, edits).personas);
  if (fault) throw new UsageError(`That cannot be saved: ${fault.text}`);
}

function edited(persona: Persona | undefined, edit: PersonaEdit): Persona | undefined {
  const changes = Changes.safeParse(edit).data;
  if (!changes) return undefined;
  const { avatarUrl, ...fields } = changes;
  const { name, voice } = fields;
  const base = persona ?? (name && voice ? newPersona({ id: edit.id, name, voice, source: 'space' }) : undefined);
  return base && overlay(base, { ...fields, avatar: avatarUrl ? { url: avatarUrl } : undefined, source: 'space' });
}
