import { isDeepStrictEqual } from 'node:util';
import { checkEdits, editsFor } from '../../src/cast/personas.js';
import type { Cast, Persona } from '../../src/domain/cast.js';
import type { PersonaEdit } from '../../src/domain/space.js';
import { loadCards, reviseSpace } from '../../src/store/spaces.js';
import type { Context } from '../kit/command.js';

export type Changes = Omit<PersonaEdit, 'id' | 'cast'>;

/** The cast as its files have it. */
export function uneditedCast({ core, cast }: Context): Cast {
  return core.casts.original(cast.id);
}

/** What this space has changed about a persona of the channel's cast. */
export function editOf({ cast, space }: Context, id: string): PersonaEdit | undefined {
  return editsFor(cast, space).find((edit) => edit.id === id);
}

/** Only what differs from the file is kept, so that later changes to the file still come through. */
function difference(edit: PersonaEdit, original: Persona | undefined): PersonaEdit[] {
  const { id, cast, ...changes } = edit;
  const differs = ([key, value]: [string, unknown]): boolean =>
    !isDeepStrictEqual(original?.[key as keyof Persona], value);
  const fields = Object.entries(changes).filter(differs);
  return fields.length > 0 ? [{ id, cast, ...Object.fromEntries(fields) }] : [];
}

/** Replaces this space's edit of one persona, if the cast is still a valid one afterwards. */
export async function reviseEdit(context: Context, id: string, revise: (before: Changes) => Changes): Promise<void> {
  const cast = uneditedCast(context);
  const original = cast.personas.find((persona) => persona.id === id);
  const { store } = context.core;
  await reviseSpace(store, context.space.id, async (space) => {
    const edits = space.personas;
    const before = editOf({ ...context, space }, id);
    const after = difference({ ...revise(before ?? {}), id, cast: cast.id }, original);
    const personas = before ? edits.flatMap((edit) => (edit === before ? after : edit)) : [...edits, ...after];
    const own = editsFor(cast, { ...space, personas });
    checkEdits(cast, own, await loadCards(store, own));
    return { personas };
  });
}

export function changePersona(context: Context, id: string, changes: Changes): Promise<void> {
  return reviseEdit(context, id, (before) => ({ ...before, ...changes }));
}
