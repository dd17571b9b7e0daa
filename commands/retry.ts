import { UsageError } from '../src/domain/errors.js';
import type { Message, Request } from '../src/domain/message.js';
import type { Turn } from '../src/domain/turn.js';
import { removeReply } from '../src/feedback/remove-reply.js';
import { wake } from '../src/turns/wake.js';
import { once } from './kit/audience.js';
import { type Context, defineCommand } from './kit/command.js';
import { latestConversation } from './kit/conversation.js';
import { requireAllowance } from './kit/question.js';

const UNDER_WAY = 'A reply is on its way. Wait for it, and then try again.';

async function lastAnswered(context: Context): Promise<Turn> {
  const conversation = await latestConversation(context);
  const [turn] = conversation
    ? await context.core.store.turns.find(
        { channel: context.channel.id, conversation: conversation.id, answered: true },
        { orderBy: ['number'], descending: true, limit: 1 },
      )
    : [];
  if (!turn) throw new UsageError('There is no reply here to redo.');
  return turn;
}

async function questionOf({ core, channel }: Context, turn: Turn): Promise<Message> {
  const latest = { orderBy: ['arrival'], descending: true, limit: 1 } as const;
  const [question] = await core.store.messages.find({ id: { in: turn.messages } }, latest);
  if (!question) throw new UsageError('The message that was answered has been deleted. Ask it again.');
  if (question.state === 'pending' || turn.number > channel.turns) throw new UsageError(UNDER_WAY);
  return question;
}

function requestFor({ cast }: Context, { decision }: Turn, question: Message): Request {
  if (question.request?.kind === 'roundtable') return question.request;
  const personas = decision.speakers
    .filter(({ persona, part }) => part !== 'chime' && cast.personas.some(({ id, muted }) => id === persona && !muted))
    .map(({ persona }) => persona);
  if (personas.length === 0) throw new UsageError('An admin has muted or removed whoever answered. Ask someone else.');
  return { kind: 'ask', personas };
}

export const retry = defineCommand({
  name: 'retry',
  description: 'Redo the last reply',
  details: 'It also asks again after the model has failed. It is for the person who was answered, and admins.',
  access: 'anyone',
  works: 'listening',
  options: [],
  examples: [],
  async run(context) {
    const { core, place, actor, admin, at } = context;
    const { messages } = core.store;
    const turn = await lastAnswered(context);
    if (turn.person !== actor.id && !admin) {
      throw new UsageError('Only the person who was answered, or an admin, can redo that reply.');
    }
    const question = await questionOf(context, turn);
    const request = requestFor(context, turn, question);
    await requireAllowance(context, question.text);
    if (!(await once(context, 'retry'))) return { text: 'That has been asked again already.' };

    let allGone = true;
    for (const message of await messages.find({ conversation: turn.conversation, turn: turn.number })) {
      if (message.persona && !(await removeReply(core, place, message))) allGone = false;
    }
    // It counts as asked now, or the conversation and the time for follow-ups would be wound back with it.
    const askedAgain = { at, storedAt: core.clock.now(), request };
    await messages.patch({ id: question.id }, { state: 'pending', turn: 0, conversation: null, ...askedAgain });
    await wake(core, place);
    return {
      text: allGone ? 'Trying again.' : 'Trying again. The last reply stays visible, but the cast has forgotten it.',
    };
  },
});
