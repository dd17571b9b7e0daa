import type { Persona } from '../src/domain/cast.js';
import { UsageError } from '../src/domain/errors.js';
import { LIMITS } from '../src/domain/limits.js';
import type { Request } from '../src/domain/message.js';
import { findLimit } from '../src/model/limits.js';
import { clip, plain } from '../src/text/format.js';
import { inEnglish, WordedError } from '../src/text/messages.js';
import { receive } from '../src/turn/intake.js';
import { type Context, defineCommand } from './shared/command.js';
import { tellChannel } from './shared/conversation.js';
import { PERSONA_OPTION, personaAndText, requirePersonas } from './shared/options.js';

/** Of a question that is quoted in the channel. Escaping can double its length, and it must still fit in one post. */
const LONGEST_SHOWN = 700;

/** Refuses a question that a budget or the rate limit would leave unanswered. A crisis is not refused. False past a limit. */
export async function requireAllowance({ core, space, cast, actor }: Context, text: string): Promise<boolean> {
  const limit = await findLimit(core, space, actor.id);
  if (limit && !(await core.signals.read(text, cast)).crisis) throw new WordedError(limit.reason);
  return !limit;
}

/** Queues a turn. Others cannot see what was typed into a command, so the channel is shown it first. */
async function askCast(context: Context, heading: string, text: string, request: Request): Promise<void> {
  const { core, id, place, actor, at, t } = context;
  if (text.length > LIMITS.messageCharacters)
    throw new UsageError(t('limit.messageLength', { most: LIMITS.messageCharacters }));
  const shown = `${heading}\n> ${plain(clip(text, LONGEST_SHOWN))}`;
  // Past a limit, a crisis must not be a way to post without end.
  const postId = (await requireAllowance(context, text)) ? await tellChannel(context, shown) : undefined;
  // The post is all that the channel has of the question, so deleting it must erase the question.
  await receive(core, {
    id: postId ?? id,
    onPlatform: postId !== undefined,
    place,
    author: { id: actor.id, name: actor.name },
    text,
    at,
    request,
  });
}

function requireAble({ present, t }: Context, persona: Persona): void {
  if (!present.personas.includes(persona)) throw new UsageError(t('ask.absent', { name: persona.name }));
  if (persona.muted) throw new UsageError(t('ask.muted', { name: persona.name }));
}

export const ask = defineCommand({
  name: 'ask',
  description: inEnglish('command.ask'),
  details: inEnglish('command.ask.details'),
  access: 'anyone',
  works: 'listening',
  options: [
    PERSONA_OPTION,
    { name: 'message', description: inEnglish('command.ask.message'), type: 'text', required: true },
  ],
  examples: ['ask kofi should I move?'],
  async run(context, args) {
    const { actor, t } = context;
    const { persona, text } = personaAndText(context.cast, args.persona, args.message);
    requireAble(context, persona);
    if (!text) throw new UsageError(t('ask.empty', { name: persona.name }));
    const heading = t('ask.announcement', { name: plain(actor.name), persona: plain(persona.name) });
    await askCast(context, heading, text, { kind: 'ask', personas: [persona.id] });
    return { text: t('ask.done', { name: plain(persona.name) }) };
  },
});

export const roundtable = defineCommand({
  name: 'roundtable',
  description: inEnglish('command.roundtable'),
  details: inEnglish('command.roundtable.details'),
  access: 'anyone',
  works: 'listening',
  options: [
    { name: 'topic', description: inEnglish('command.roundtable.topic'), type: 'text', required: true },
    { name: 'who', description: inEnglish('command.roundtable.who'), type: 'text', byName: true },
  ],
  examples: ['roundtable rent or buy?', 'roundtable cats or dogs? who:Maya, Aris'],
  async run(context, { topic, who = '' }) {
    const { cast, present, actor, t } = context;
    if (present.personas.filter(({ muted }) => !muted).length < 2) throw new UsageError(t('roundtable.tooFew'));
    const named = requirePersonas(cast, who);
    for (const persona of named) requireAble(context, persona);
    const heading = t('roundtable.announcement', { name: plain(actor.name) });
    await askCast(context, heading, topic, { kind: 'roundtable', personas: named.map(({ id }) => id) });
    return { text: t('roundtable.done') };
  },
});
