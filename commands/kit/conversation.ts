import type { Conversation } from '../../src/domain/conversation.js';
import { beginConversation, lastConversation, openAt } from '../../src/records/conversations.js';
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
