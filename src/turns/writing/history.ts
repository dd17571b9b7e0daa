import type { Core } from '../../core.js';
import type { Conversation } from '../../domain/conversation.js';
import { IDLE_LIMIT } from '../../domain/conversation.js';
import type { Message } from '../../domain/message.js';
import { messageKey, parentKey } from '../../domain/place.js';
import { CHRONOLOGICAL, messageAt, replyOf } from '../../records/messages.js';
import type { Store } from '../../store/store.js';
import { quotedId, type Scene } from '../planning/scene.js';

/** A prompt never holds more of a conversation than this, so a turn costs the same however long that has run. */
export const HISTORY_LIMIT = 30;
const OVERHEARD_LIMIT = 8;

export interface History {
  conversation: Conversation | undefined;
  summary: string;
  /** The conversation since its summary, and what was said around it lately, oldest first. */
  messages: Message[];
  /** What the person is replying to, or the root of the thread. */
  quoted: Message | undefined;
  /** Older messages were left out that no summary covers. */
  truncated: boolean;
}

/** Oldest first. */
export async function latestIn(store: Store, conversation: Conversation, limit: number): Promise<Message[]> {
  const where = { conversation: conversation.id, turn: { gt: conversation.summaryTurn } };
  const latest = await store.messages.find(where, { orderBy: CHRONOLOGICAL, descending: true, limit });
  return latest.reverse();
}

async function overheard(store: Store, { channel, situation }: Scene): Promise<Message[]> {
  const since = Math.max(0, channel.turns - OVERHEARD_LIMIT);
  if (channel.lastAside <= since) return [];
  const messages = await store.messages.find({ channel: channel.id, conversation: null, turn: { gt: since } });
  return messages.filter(({ at }) => situation.said.at - at <= IDLE_LIMIT);
}

async function quotedMessage(store: Store, { channel, burst }: Scene): Promise<Message | undefined> {
  const { place } = channel;
  const id = quotedId(channel, burst);
  if (id && id !== place.thread?.root) return messageAt(store, place, id);
  const [parent, root] = [parentKey(place), place.thread?.root];
  if (!parent || !root) return undefined;
  return (await store.messages.get(messageKey(parent, root))) ?? replyOf(store, place, root);
}

export async function readHistory(
  { store }: Core,
  scene: Scene,
  conversation: Conversation | undefined,
): Promise<History> {
  const [own, around, quoted] = await Promise.all([
    conversation ? latestIn(store, conversation, HISTORY_LIMIT) : [],
    overheard(store, scene),
    quotedMessage(store, scene),
  ]);
  const messages = [...own, ...around]
    .filter(({ turn }) => turn <= scene.channel.turns)
    .sort((a, b) => a.turn - b.turn || a.arrival - b.arrival);
  return {
    conversation,
    summary: conversation?.summary ?? '',
    messages,
    quoted: quoted?.id === messages.at(-1)?.id ? undefined : quoted,
    truncated: own.length >= HISTORY_LIMIT,
  };
}
