import { z } from 'zod';
import { addPersona, readFields, undoPersona } from '../../../commands/persona.js';
import { importCard as addCard } from '../../../commands/persona-files.js';
import type { Context } from '../../../commands/shared/command.js';
import { requirePersona } from '../../../commands/shared/options.js';
import type { Persona } from '../../domain/cast.js';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import { changePersona as amendPersona } from '../../features/casts/personas.js';
import { ownVersion } from '../../store/casts.js';
import { CastInput, castContext, castOf, endpoint, type Face, faceOf, runCommand, upload } from '../endpoint.js';

type Traits = Pick<Persona, 'aliases' | 'brings' | 'topics' | 'talkativeness' | 'safe' | 'voice' | 'length'>;

export interface PersonaView extends Face, Traits {
  /** In a cast of the space's own, all are `cast`. */
  origin: 'cast' | 'edited' | 'added';
}

const Change = CastInput.extend({
  persona: z.string().default(''),
  change: z.enum(['add', 'edit', 'mute', 'unmute', 'undo']),
  fields: z
    .partialRecord(
      z.enum(['name', 'aliases', 'role', 'brings', 'topics', 'voice', 'talkativeness', 'safe', 'length']),
      z.string().trim().max(LIMITS.messageCharacters),
    )
    .default({}),
});

export const personas = endpoint(CastInput, async (session, input): Promise<{ personas: PersonaView[] }> => {
  const cast = await castOf(session, input);
  const inFiles = session.core.casts.original(cast.id).personas.map(({ id }) => id);
  const views = cast.personas.map((persona): PersonaView => {
    const { id, source, aliases, brings, topics, talkativeness, safe, voice, length } = persona;
    const origin =
      source !== 'space' || ownVersion(session.space, cast.id) ? 'cast' : inFiles.includes(id) ? 'edited' : 'added';
    return { ...faceOf(cast, persona), aliases, brings, topics, talkativeness, safe, voice, length, origin };
  });
  return { personas: views };
});

async function apply(context: Context, { persona, change, fields }: z.infer<typeof Change>): Promise<unknown> {
  if (change === 'undo') return runCommand(context, undoPersona, { persona });
  if (change === 'add') {
    const { form } = await runCommand(context, addPersona, fields);
    if (form) throw new UsageError('A new persona needs a name and a voice.');
    return undefined;
  }
  const changes = change === 'edit' ? readFields(fields) : { muted: change === 'mute' };
  return amendPersona(context, requirePersona(context.cast, persona).id, changes);
}

export const changePersona = endpoint(Change, async (session, input) => {
  await apply(await castContext(session, input), input);
  return {};
});

export const importCard = upload(LIMITS.imageBytes, async (session, input) => {
  const context = await castContext(session, input);
  return { text: await addCard(context, input.file, input.name || undefined, 'a name in the field "Name"') };
});
