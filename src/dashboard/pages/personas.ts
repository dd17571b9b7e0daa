import { z } from 'zod';
import type { Context } from '../../../commands/kit/command.js';
import { requirePersona } from '../../../commands/kit/personas.js';
import { addPersona } from '../../../commands/persona/add.js';
import { changePersona as amendPersona } from '../../../commands/persona/edits.js';
import { readFields } from '../../../commands/persona/fields.js';
import { importCard as addCard } from '../../../commands/persona/import.js';
import { undoPersona } from '../../../commands/persona/undo.js';
import type { Persona } from '../../domain/cast.js';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import { inCast, runCommand } from '../commands.js';
import { castOf, endpoint, InCast, upload } from '../endpoint.js';
import { type Face, faceOf } from '../faces.js';

type Traits = Pick<Persona, 'aliases' | 'brings' | 'topics' | 'talkativeness' | 'safe' | 'voice'>;

export interface PersonaView extends Face, Traits {
  origin: 'cast' | 'edited' | 'added';
}

const Change = InCast.extend({
  persona: z.string().default(''),
  change: z.enum(['add', 'edit', 'mute', 'unmute', 'undo']),
  fields: z
    .partialRecord(
      z.enum(['name', 'aliases', 'role', 'brings', 'topics', 'voice', 'talkativeness', 'safe']),
      z.string().trim().max(LIMITS.messageCharacters),
    )
    .default({}),
});

export const personas = endpoint(InCast, async (visit, input): Promise<{ personas: PersonaView[] }> => {
  const cast = await castOf(visit, input);
  const inFiles = visit.core.casts.original(cast.id).personas.map(({ id }) => id);
  const views = cast.personas.map((persona): PersonaView => {
    const { id, source, aliases, brings, topics, talkativeness, safe, voice } = persona;
    const origin = source !== 'space' ? 'cast' : inFiles.includes(id) ? 'edited' : 'added';
    return { ...faceOf(cast, persona), aliases, brings, topics, talkativeness, safe, voice, origin };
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

export const changePersona = endpoint(Change, async (visit, input) => {
  await apply(await inCast(visit, input), input);
  return {};
});

export const importCard = upload(LIMITS.imageBytes, async (visit, input) => {
  const options = { name: input.name || undefined, howToRename: 'a name in the field "Name"' };
  await addCard(await inCast(visit, input), input.file, options);
  return {};
});
