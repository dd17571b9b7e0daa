import type { Cast, Persona } from '../../src/domain/cast.js';
import { UsageError } from '../../src/domain/errors.js';
import { suggest } from '../../src/domain/fields.js';
import { toId } from '../../src/domain/names.js';
import { faceNote } from '../../src/features/casts/faces.js';
import { loadSpace } from '../../src/store/spaces.js';
import type { Context, Option } from './command.js';

export const CAST_OPTION = {
  name: 'name',
  description: 'Which cast',
  type: 'word',
  required: true,
  suggest: (_: Cast, { core, space }: Context) => core.casts.idsIn(space).map((id) => ({ label: id, value: id })),
} as const satisfies Option;

/** Accepts only a cast on offer, or one of `others`, so nothing that an admin types is read as a path. */
export function requireCastId({ core, space }: Context, typed: string, ...others: string[]): string {
  const ids = [...core.casts.idsIn(space), ...others];
  const wanted = /[/\\]/.test(typed) ? typed : toId(typed);
  if (ids.includes(wanted)) return wanted;
  throw new UsageError(`There is no such cast here. ${suggest(wanted, ids)}`);
}

export function castNamed(context: Context, typed: string): Promise<Cast> {
  return context.core.casts.of(context.space, requireCastId(context, typed));
}

/** Who of these will have a generated face here, and why. */
export function aboutFaces({ platform }: Context, personas: readonly Persona[]): string {
  return faceNote(platform, personas);
}

/** The same, for a persona of the channel's cast who has just been saved. */
export async function aboutFace(context: Context, id: string): Promise<string> {
  const { core, space, cast } = context;
  const { personas } = await core.casts.of(await loadSpace(core.store, space.id), cast.id);
  return aboutFaces(
    context,
    personas.filter((persona) => persona.id === id),
  );
}
