import type { Conversation } from '../../src/domain/conversation.js';
import { lastConversation, openAt } from '../../src/store/conversations.js';
import { beginConversation } from '../../src/turn/conversation.js';
import type { Context } from './command.js';

export async function openConversation({ core, channel, at }: Context): Promise<Conversation | undefined> {
  return openAt(await lastConversation(core.store, channel.id), at);
}

/** The current conversation or, with none open, the last one, unless that was reset. */
export async function latestConversation({ core, channel }: Context): Promise<Conversation | undefined> {
  const last = await lastConversation(core.store, channel.id);
  return last?.state === 'reset' ? undefined : last;
}

/** The conversation that the next message will belong to. */
export async function upcomingConversation({ core, channel, place, cast, at }: Context): Promise<Conversation> {
  const last = await lastConversation(core.store, channel.id);
  return openAt(last, at) ?? beginConversation(core, { place, cast, at, last });
}

/** The latest, unless nothing has been said in it yet, as after `new career`: then the one before. */
export async function lastSpokenIn(context: Context): Promise<Conversation | undefined> {
  const { messages, conversations } = context.core.store;
  const latest = await latestConversation(context);
  if (!latest || (await messages.count({ conversation: latest.id }, 1)) > 0) return latest;
  const [before] = await conversations.find({ channel: latest.channel, number: latest.number - 1 });
  return before?.state === 'ended' ? before : latest;
}
