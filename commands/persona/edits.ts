import { isDeepStrictEqual } from 'node:util';
import { checkEdits } from '../../src/cast/edits.js';
import type { Cast, Persona } from '../../src/domain/cast.js';
import { type PersonaEdit, Space } from '../../src/domain/space.js';
import { reviseSpace } from '../../src/records/spaces.js';
import type { Context } from '../kit/command.js';

export type Changes = Omit<PersonaEdit, 'id'>;

/** The cast as its files have it. */
export function uneditedCast({ core, space }: Context): Cast {
  return core.castOf(Space.parse({ id: space.id }));
}

/** Only what differs from the file is kept, so that later changes to the file still come through. */
function difference(edit: PersonaEdit, original: Persona | undefined): PersonaEdit[] {
  const { id, ...changes } = edit;
  const differs = ([key, value]: [string, unknown]): boolean =>
    !isDeepStrictEqual(original?.[key as keyof Persona], value);
  const fields = Object.entries(changes).filter(differs);
  return fields.length > 0 ? [{ id, ...Object.fromEntries(fields) }] : [];
}

/** Replaces this space's edit of one persona, if the cast is still a valid one afterwards. */
export async function reviseEdit(context: Context, id: string, revise: (before: Changes) => Changes): Promise<void> {
  const cast = uneditedCast(context);
  const original = cast.personas.find((persona) => persona.id === id);
  await reviseSpace(context.core.store, context.space.id, ({ personas: edits }) => {
    const before = edits.find((edit) => edit.id === id);
    const after = difference({ ...revise(before ?? {}), id }, original);
    const personas = before ? edits.flatMap((edit) => (edit === before ? after : edit)) : [...edits, ...after];
    checkEdits(cast, personas);
    return { personas };
  });
}

export function changePersona(context: Context, id: string, changes: Changes): Promise<void> {
  return reviseEdit(context, id, (before) => ({ ...before, ...changes }));
}
