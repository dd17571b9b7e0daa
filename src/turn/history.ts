import type { History, TurnContext } from '../core/turn.js';
import type { Conversation } from '../domain/conversation.js';
import { IDLE_LIMIT } from '../domain/conversation.js';
import type { Message } from '../domain/message.js';
import { messageKey, parentKey } from '../domain/place.js';
import { readCurrent, summaryAsStored } from '../privacy/reconcile.js';
import { lastConversation, openAt } from '../store/conversations.js';
import { CHRONOLOGICAL, messageAt, replyOf } from '../store/messages.js';
import type { Store } from '../store/store.js';
import { quotedId } from './context.js';

/** A prompt never holds more of a conversation than this, so a turn costs the same however long that has run. */
export const HISTORY_LIMIT = 30;
const OVERHEARD_LIMIT = 8;

/** Oldest first. */
export async function latestIn(store: Store, conversation: Conversation, limit: number): Promise<Message[]> {
  const where = { conversation: conversation.id, turn: { gt: conversation.summaryTurn } };
  const latest = await store.messages.find(where, { orderBy: CHRONOLOGICAL, descending: true, limit });
  return latest.reverse();
}

async function overheard(store: Store, { channel, said }: TurnContext): Promise<Message[]> {
  const since = Math.max(0, channel.turns - OVERHEARD_LIMIT);
  if (channel.lastAside <= since) return [];
  const messages = await store.messages.find({ channel: channel.id, conversation: null, turn: { gt: since } });
  return messages.filter(({ at }) => said.at - at <= IDLE_LIMIT);
}

async function quotedMessage(store: Store, { channel, burst }: TurnContext): Promise<Message | undefined> {
  const { place } = channel;
  const id = quotedId(channel, burst);
  if (id && id !== place.thread?.root) return messageAt(store, place, id);
  const [parent, root] = [parentKey(place), place.thread?.root];
  if (!parent || !root) return undefined;
  return (await store.messages.get(messageKey(parent, root))) ?? replyOf(store, place, root);
}

/** What was said before the burst. Anything that cannot be checked after an outage is left out. */
export async function readHistory(context: TurnContext): Promise<History> {
  const { core, channel, burst, gap } = context;
  const { store } = core;
  let reads = 0;
  async function read() {
    // A comparison with the platform may have discarded the summary.
    const last = reads++ === 0 ? context.lastConversation : await lastConversation(store, channel.id);
    const conversation = openAt(last, burst[0].at);
    const [own, around, quoted] = await Promise.all([
      conversation ? latestIn(store, conversation, HISTORY_LIMIT) : [],
      overheard(store, context),
      quotedMessage(store, context),
    ]);
    return { own, around, quoted, summary: conversation?.summary ? summaryAsStored(conversation) : undefined };
  }
  const { value, isCurrent } = await readCurrent(core, gap, read, ({ own, around, quoted, summary }) =>
    [...own, ...around, quoted, summary].filter((item) => item !== undefined),
  );
  const { own, around, quoted, summary } = value;
  const messages = [...own, ...around]
    .filter((message) => message.turn <= channel.turns && isCurrent(message))
    .sort((a, b) => a.turn - b.turn || a.arrival - b.arrival);
  return {
    summary: summary && isCurrent(summary) ? summary.text : '',
    messages,
    quoted: quoted && quoted.id !== messages.at(-1)?.id && isCurrent(quoted) ? quoted : undefined,
    truncated: own.length >= HISTORY_LIMIT,
  };
}
