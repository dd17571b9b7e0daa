// What the web chat does to one reply or one conversation. Each is looked up in the caller's own channel.

import { z } from 'zod';
import { webPlace } from '../../../adapters/web/platform.js';
import type { ConversationView } from '../../../adapters/web/timeline.js';
import { exportOf } from '../../../commands/conversation.js';
import { redo } from '../../../commands/retry.js';
import type { Context } from '../../../commands/shared/command.js';
import { explainTurn } from '../../../commands/why.js';
import type { Conversation } from '../../domain/conversation.js';
import type { Message } from '../../domain/message.js';
import { type Turn, turnKey } from '../../domain/turn.js';
import { EXPORT_FORMATS } from '../../export/export.js';
import { eraseEarlierConversation, resetChannel } from '../../privacy/eraser.js';
import { lastConversation, openAt } from '../../store/conversations.js';
import { CHRONOLOGICAL, messageAt } from '../../store/messages.js';
import { rowsOf } from '../../store/pages.js';
import { loadMember } from '../../store/spaces.js';
import { clip } from '../../text/format.js';
import { reopenConversation } from '../../turn/conversation.js';
import { askAgain } from '../../turn/retry.js';
import { channelContext, endpoint, HttpError, type Session } from '../endpoint.js';
import { chatOf } from './chat.js';

const Id = z.object({ id: z.string() });
const THUMBS = { up: '👍', down: '👎' } as const;
const LONGEST_OPENING = 120;

function contextOf(session: Session): Promise<Context> {
  chatOf(session);
  return channelContext(session, webPlace(session.actor.id));
}

async function findMessage({ core, place }: Context, id: string): Promise<Message> {
  const message = await messageAt(core.store, place, id);
  if (!message) throw new HttpError(404, 'That message has been erased.');
  return message;
}

async function turnOf({ core }: Context, { channel, turn: number }: Message): Promise<Turn> {
  const turn = await core.store.turns.get(turnKey(channel, number));
  if (!turn) throw new HttpError(404, 'The record of that turn is no longer kept.');
  return turn;
}

async function findConversation({ core, channel }: Context, id: string): Promise<Conversation> {
  const conversation = await core.store.conversations.get(id);
  if (conversation?.channel === channel.id && conversation.state !== 'reset') return conversation;
  throw new HttpError(404, 'That conversation has been erased.');
}

async function reopen({ core, channel, at }: Context, conversation: Conversation): Promise<void> {
  if (openAt(conversation, at)) return;
  if ((await core.store.messages.count({ channel: channel.id, state: 'pending' }, 1)) > 0)
    throw new HttpError(409, 'A reply is on its way. Wait for it, and then try again.');
  await reopenConversation(core, conversation, at);
}

const rateReply = endpoint(
  Id.extend({ rating: z.enum(['up', 'down']), removed: z.boolean() }),
  async (session, { id, rating, removed }) => {
    const context = await contextOf(session);
    await findMessage(context, id);
    const { optedOut } = await loadMember(session.core.store, session.space.id, session.actor.id);
    if (optedOut) throw new HttpError(409, 'You have opted out, so your ratings are not kept.');
    await chatOf(session).react(session.actor, id, THUMBS[rating], removed);
    return {};
  },
);

const removeReply = endpoint(Id, async (session, { id }) => {
  const chat = chatOf(session);
  await chat.change(session.actor, () => chat.react(session.actor, id, '❌'));
  return {};
});

/** For a reply, or for a message that got none. It goes on in the conversation that it belongs to. */
const retryMessage = endpoint(Id, async (session, { id }) => {
  const context = await contextOf(session);
  const { core, place, at } = context;
  const message = await findMessage(context, id);
  await chatOf(session).change(session.actor, async () => {
    if (message.state === 'parked') return askAgain(core, place, message, { at });
    const turn = await turnOf(context, message);
    if (message.conversation) await reopen(context, await findConversation(context, message.conversation));
    await redo(context, turn);
  });
  return {};
});

const whyReply = endpoint(Id, async (session, { id }) => {
  const context = await contextOf(session);
  return { text: explainTurn(context, await turnOf(context, await findMessage(context, id))) };
});

export interface ListedConversation extends ConversationView {
  /** How it begins. */
  opening: string;
  messages: number;
}

/** Latest first. */
const conversations = endpoint(z.object({}), async (session): Promise<ListedConversation[]> => {
  const { core, channel, at } = await contextOf(session);
  const { messages } = core.store;
  const listed: ListedConversation[] = [];
  for await (const conversation of rowsOf(core.store.conversations, { channel: channel.id }, ['number'])) {
    const { id, startedAt } = conversation;
    const [first] = await messages.find({ conversation: id }, { orderBy: CHRONOLOGICAL, limit: 1 });
    if (!first) continue;
    const opening = clip(first.text || first.attachments.map(({ name }) => name).join(', '), LONGEST_OPENING);
    const open = openAt(conversation, at) !== undefined;
    listed.push({ id, startedAt, open, opening, messages: await messages.count({ conversation: id }) });
  }
  return listed.reverse();
});

const reopenChat = endpoint(Id, async (session, { id }) => {
  const context = await contextOf(session);
  const conversation = await findConversation(context, id);
  await chatOf(session).change(session.actor, () => reopen(context, conversation));
  return {};
});

const exportChat = endpoint(Id.extend({ format: z.enum(EXPORT_FORMATS).default('md') }), async (session, input) => {
  const context = await contextOf(session);
  return exportOf(context, await findConversation(context, input.id), input.format);
});

const eraseChat = endpoint(Id, async (session, { id }) => {
  const context = await contextOf(session);
  const { core, channel, place, cast, at } = context;
  await findConversation(context, id);
  const isLatest = (await lastConversation(core.store, channel.id))?.id === id;
  await chatOf(session).change(session.actor, () =>
    isLatest ? resetChannel(core, place, cast, at) : eraseEarlierConversation(core, id),
  );
  return {};
});

export const READS = { whyReply, conversations };
export const WRITES = { rateReply, removeReply, retryMessage, reopenChat, exportChat, eraseChat };
