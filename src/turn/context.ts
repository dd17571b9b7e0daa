import type { Core } from '../core/core.js';
import { localeOf } from '../core/locale.js';
import type { Burst, Lease, TurnContext } from '../core/turn.js';
import type { Channel } from '../domain/channel.js';
import { initialState } from '../domain/conversation.js';
import type { Message } from '../domain/message.js';
import { messageKey, postKey } from '../domain/place.js';
import type { Turn } from '../domain/turn.js';
import { turnKey } from '../domain/turn.js';
import { lastGap } from '../privacy/reconcile.js';
import { findAddressee } from '../routing/addressee.js';
import type { RoutedMessage, RoutingInput } from '../routing/input.js';
import { loadParent, settingsOf } from '../store/channels.js';
import { lastConversation, openAt } from '../store/conversations.js';
import { pendingMessages } from '../store/messages.js';
import { loadMember, loadSpace } from '../store/spaces.js';
import type { Store } from '../store/store.js';
import { gatherBurst, lastOf, textOf } from './burst.js';

/** The platform's id of the message that a burst answers. The first message in a thread answers the thread's root. */
export function quotedId({ place, turns }: Channel, burst: Burst): string | undefined {
  return burst.find(({ replyTo }) => replyTo)?.replyTo ?? (turns === 0 ? place.thread?.root : undefined);
}

async function repliesTo(store: Store, channel: Channel, burst: Burst): Promise<RoutedMessage['repliesTo']> {
  const id = quotedId(channel, burst);
  if (!id) return null;
  const link = await store.posts.get(postKey(channel.place, id));
  if (link) return { persona: link.persona };
  return id === channel.place.thread?.root ? null : 'person';
}

/** Reads the oldest pending burst of a channel and the state around it, and the turn that was in progress, if any. */
export async function loadContext(core: Core, lease: Lease): Promise<{ context?: TurnContext; unfinished?: Turn }> {
  const { store, policy } = core;
  const { channel } = lease;
  const startedAt = core.clock.now();
  const [pending, unfinished, space, parent, last, gap] = await Promise.all([
    pendingMessages(store, channel.id),
    store.turns.get(turnKey(channel.id, channel.turns + 1)),
    loadSpace(store, channel.space),
    loadParent(store, channel.place),
    lastConversation(store, channel.id),
    lastGap(store, channel.space),
  ]);
  const planned = pending.filter(({ id }) => unfinished?.messages.includes(id));
  const first: Message | undefined = planned[0] ?? pending[0];
  if (!first) return { unfinished };

  const [member, locale] = await Promise.all([
    loadMember(store, channel.space, first.person),
    localeOf(core, space, channel.place, first.person),
  ]);
  const settings = settingsOf(policy, channel, parent);
  const burst: Burst = planned[0] ? [first, ...planned.slice(1)] : gatherBurst(first, pending, settings);
  const cast = await core.casts.forTurn(space, channel, parent);
  const input: RoutingInput = {
    cast,
    settings,
    room: channel.room,
    course: openAt(last, first.at)?.course ?? initialState(cast),
    bond: member.bond,
    alone: channel.place.kind === 'dm',
    hasRouter: !core.model.small,
    random: core.random,
    said: {
      author: { id: first.person, name: lastOf(burst).authorName },
      text: textOf(burst),
      at: lastOf(burst).at,
      repliesTo: await repliesTo(store, channel, burst),
      mentionsBot: burst.some(({ mentionsBot }) => mentionsBot),
      mentionsPeople: burst.some(({ mentionsPeople }) => mentionsPeople),
      request: first.request,
    },
  };
  const queued = pending.filter((message) => !burst.includes(message));
  const loaded = { core, lease, startedAt, channel, space, member, lastConversation: last, burst, queued, gap };
  return { context: { ...input, ...loaded, ...locale, addressee: findAddressee(input) }, unfinished };
}

/** A proxy reposts within seconds, so the original's turn is among the last few. */
const TURNS_BACK = 5;

/** If the message that a proxy replaced was already answered, the repost takes its place in history, with no turn. */
export async function absorbRepost({ core: { store }, channel, burst: [message] }: TurnContext): Promise<boolean> {
  if (!message.reposts) return false;
  const original = messageKey(channel.id, message.reposts);
  const recent = await store.turns.find({ channel: channel.id, number: { gt: channel.turns - TURNS_BACK } });
  const turn = recent.find(({ messages, answered }) => answered && messages.includes(original));
  if (!turn) return false;
  await store.turns.patch(
    { id: turn.id },
    { messages: turn.messages.map((id) => (id === original ? message.id : id)) },
  );
  await store.messages.patch(
    { id: message.id },
    { state: 'done', turn: turn.number, arrival: 0, conversation: turn.conversation },
  );
  return true;
}
