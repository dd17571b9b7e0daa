import { UsageError } from '../src/domain/errors.js';
import { LIMITS } from '../src/domain/limits.js';
import type { Request } from '../src/domain/message.js';
import { findLimit } from '../src/model/limits.js';
import { clip, plain } from '../src/text/format.js';
import { WordedError } from '../src/text/messages.js';
import { receive } from '../src/turn/intake.js';
import { TOO_LONG } from '../src/turn/notices.js';
import { type Context, defineCommand } from './shared/command.js';
import { tellChannel } from './shared/conversation.js';
import { PERSONA_OPTION, personaAndText } from './shared/options.js';

/** Of a question that is quoted in the channel. Escaping can double its length, and it must still fit in one post. */
const LONGEST_SHOWN = 700;

/** Refuses a question that a budget or the rate limit would leave unanswered. A crisis is not refused. False past a limit. */
export async function requireAllowance({ core, space, cast, actor }: Context, text: string): Promise<boolean> {
  const limit = await findLimit(core, space, actor.id);
  if (limit && !(await core.signals.read(text, cast)).crisis) throw new WordedError(limit.reason);
  return !limit;
}

/** Queues a turn. Others cannot see what was typed into a command, so the channel is shown it first. */
async function askCast(context: Context, action: string, text: string, request: Request): Promise<void> {
  const { core, id, place, actor, at } = context;
  if (text.length > LIMITS.messageCharacters) throw new UsageError(TOO_LONG);
  const shown = `${action}:\n> ${plain(clip(text, LONGEST_SHOWN))}`;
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

export const ask = defineCommand({
  name: 'ask',
  description: 'Ask one persona',
  details: 'The channel sees your question and the answer.',
  access: 'anyone',
  works: 'listening',
  options: [PERSONA_OPTION, { name: 'message', description: 'What you want to ask', type: 'text', required: true }],
  examples: ['ask kofi should I move?'],
  async run(context, args) {
    const { persona, text } = personaAndText(context.cast, args.persona, args.message);
    if (!context.present.personas.includes(persona)) throw new UsageError(`${persona.name} is not in this channel.`);
    if (persona.muted) throw new UsageError(`An admin has muted ${persona.name}. Ask someone else.`);
    if (!text) throw new UsageError(`Add what you want to ask ${persona.name}.`);
    await askCast(context, `asked ${plain(persona.name)}`, text, {
      kind: 'ask',
      personas: [persona.id],
    });
    return { text: `Asked ${plain(persona.name)}.` };
  },
});

export const roundtable = defineCommand({
  name: 'roundtable',
  description: 'Have the cast debate a topic',
  details: 'The personas who fit the topic best take turns, for a few replies. Any message interrupts them.',
  access: 'anyone',
  works: 'listening',
  options: [{ name: 'topic', description: 'What they should debate', type: 'text', required: true }],
  examples: ['roundtable rent or buy?'],
  async run(context, { topic }) {
    if (context.present.personas.filter(({ muted }) => !muted).length < 2) {
      throw new UsageError('A roundtable needs at least two personas who are not muted.');
    }
    await askCast(context, 'called a roundtable', topic, { kind: 'roundtable' });
    return { text: 'The roundtable is starting. Say anything to interrupt it.' };
  },
});
