import { z } from 'zod';
import { freeId } from '../../cast/personas.js';
import { KINDS, LENGTHS, Lore } from '../../domain/cast.js';
import { ModelError, UsageError } from '../../domain/errors.js';
import { listOf, oneOf } from '../../domain/fields.js';
import { LIMITS } from '../../domain/limits.js';
import { NEW_PERSONA, type PersonaDraft } from '../../domain/own-cast.js';
import type { ChatMessage } from '../../ports/model.js';
import { jsonIn } from '../../text/json.js';
import { build, type Work } from './build.js';
import { type Editor, emptyWork } from './save.js';

const LONGEST_ABOUT = 2000;
const MOST_TOKENS = 4000;
const TRIES = 2;

const INSTRUCTIONS = `You design a cast of AI personas for a group chat, from an admin's description. The admin will review it. Write it in the language of the description, and answer with one JSON object:

{"kind": "chat" or "fiction", "purpose": "one sentence", "lore": [{"keys": ["word"], "text": "…"}], "personas": [{"name": "…", "aliases": ["…"], "role": "one word", "brings": "a few words", "topics": ["…"], "voice": "…", "length": "short" or "usual" or "long", "greeting": "…", "secrets": [{"keys": ["word"], "text": "…"}]}]}

- "kind" is "fiction" for a story or a game, where the personas are characters and the people are players. Otherwise it is "chat", and the personas are openly AI, with no body or past.
- Make as many personas as the description asks for, or else three or four. They should differ in what they want and in how they talk. In fiction, unless the description rules it out, the first also narrates: their "length" is "long", and they alone have a "greeting", which opens the first scene in under 120 words and ends on something for the players to act on. It never says what a player does.
- No two share a first name or an alias. An alias is what people would call them in a chat, such as "GM".
- "voice" is 110 to 150 words in the second person: what they want, what they do first, how long their sentences are, what they never do, and how they change when someone is really hurting. It has no sample lines.
- "topics" are 10 to 20 words that people would bring to this persona and not to the others.
- "lore" is up to six short facts that all of them know, and "secrets" up to two that only that persona knows. A fact is recalled when one of its "keys" is said. Both are empty in a "chat" cast.`;

const Words = listOf(z.string()).catch([]);
const Facts = z
  .array(z.object({ keys: Words, text: z.string() }))
  .transform((facts) => facts.filter(({ text }) => text.trim()))
  .transform((facts) => facts.map((fact) => ({ ...fact, always: fact.keys.length === 0 })))
  .transform((entries) => (entries.length > 0 ? Lore.parse({ entries }) : null))
  .catch(null);

/** Only these keys are read, so the answer cannot give a persona a model, a tool or a picture. */
const Answer = z.object({
  kind: oneOf(KINDS).catch('chat'),
  purpose: z.string().catch(''),
  lore: Facts,
  personas: z
    .array(
      z.object({
        name: z.string(),
        voice: z.string(),
        aliases: Words,
        role: z.string().min(1).catch(NEW_PERSONA.role),
        brings: z.string().catch(''),
        topics: Words,
        length: oneOf(LENGTHS).catch('usual'),
        greeting: z.string().catch(''),
        secrets: Facts,
      }),
    )
    .min(1)
    .max(LIMITS.personas),
});

async function workFrom(answer: string, about: string): Promise<Work> {
  const { data } = Answer.safeParse(jsonIn(answer));
  if (!data) throw new UsageError('It is not one whole JSON object with "personas", each with a "name" and a "voice".');
  const personas: PersonaDraft[] = [];
  for (const { secrets, ...persona } of data.personas) {
    personas.push({ ...NEW_PERSONA, ...persona, lore: secrets, id: freeId(persona.name, personas) });
  }
  const work = await emptyWork();
  return { ...work, draft: { ...work.draft, ...data, purpose: data.purpose || about, personas } };
}

/** Has the model draft a cast from a description. A draft with a mistake in it goes back to the model once. */
export async function draftCast({ core, space, actor }: Editor, id: string, about: string): Promise<Work> {
  if (about.length > LONGEST_ABOUT) throw new UsageError(`Describe the cast in at most ${LONGEST_ABOUT} characters.`);
  const nothingSaved = 'Nothing was saved. Try again, or start from an empty cast or a copy.';
  if (core.model.small) {
    throw new UsageError('The built-in model is too small to draft a cast. Start from an empty cast or a copy.');
  }
  const messages: ChatMessage[] = [
    { role: 'system', content: INSTRUCTIONS },
    { role: 'user', content: about },
  ];
  const maxTokens = Math.min(MOST_TOKENS, Math.floor(core.model.contextTokens * 0.7));
  for (let attempt = 1; ; attempt++) {
    let answer = '';
    try {
      const request = { purpose: 'draft', messages, maxTokens, json: true } as const;
      answer = (await core.gate.ask({ space: space.id, person: actor.id }, request)).text;
      const work = await workFrom(answer, about);
      await build(core, { space: space.id, cast: id }, work);
      return work;
    } catch (error) {
      if (error instanceof ModelError) {
        throw new UsageError(error.fault === 'limit' ? error.message : `The model gave no draft. ${nothingSaved}`);
      }
      if (!(error instanceof UsageError)) throw error;
      if (attempt === TRIES) throw new UsageError(`The model's draft cannot be used. ${error.message} ${nothingSaved}`);
      messages[1] = { role: 'user', content: `${about}\n\n(An earlier answer was refused. ${error.message})` };
    }
  }
}
