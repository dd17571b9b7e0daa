import type { Core } from '../core/core.js';
import { stateSetBy } from '../core/tool.js';
import type { Delivery, Lease } from '../core/turn.js';
import type { Cast } from '../domain/cast.js';
import type { ChannelState } from '../domain/channel.js';
import { messageKey } from '../domain/place.js';
import type { Turn } from '../domain/turn.js';
import { replyKeys, timeInTurn } from '../domain/turn.js';
import { eraseMessage } from '../privacy/echoes.js';
import { eraseOptedOut } from '../privacy/eraser.js';
import { countTurn } from '../store/activity.js';
import { pendingMessages, ROLLING_TURNS } from '../store/messages.js';
import { changeMember, loadMember } from '../store/spaces.js';
import { asksQuestion } from '../text/segments.js';
import { followTurn } from './scrollback.js';
import { unpost } from './send.js';
import { queueSummary } from './summary.js';

/** Unanswered talk to or of the cast is kept for a day, up to this many turns in a channel. */
const UNANSWERED_TURNS = 200;

/** Clears what a turn wrote after `reset` or `forget` had erased its row. */
async function eraseLeftovers({ store }: Core, turn: Turn): Promise<void> {
  const { space, person, channel, storedAt } = turn;
  await store.messages.delete({ id: { in: replyKeys(turn) } });
  await store.posts.delete({ space, person, channel, storedAt: { gte: storedAt } });
}

/** Drops a plan of which nothing was posted, so that its messages are planned again. */
export async function discard(core: Core, lease: Lease, turn: Turn): Promise<void> {
  const { store } = core;
  // Messages also stop being pending when another worker has taken over and answered them.
  await lease.commit({ turns: turn.number - 1 });
  await store.messages.delete({ id: { in: replyKeys(turn) } });
  if ((await store.turns.delete({ id: turn.id })) === 0) await eraseLeftovers(core, turn);
}

/** A reply that was partly posted stays in history; one that never was does not. One that was still growing is taken down. */
async function settleUnsent(core: Core, lease: Lease, turn: Turn): Promise<void> {
  const { messages } = core.store;
  for (const { id, postIds, streaming } of await messages.find({ id: { in: replyKeys(turn) }, state: 'sending' })) {
    if (streaming) await unpost(core, lease.channel.place, postIds);
    await (postIds.length > 0 && !streaming ? messages.patch({ id }, { state: 'done' }) : messages.delete({ id }));
  }
}

/** A message that is deleted takes its answers with it, but until it is filed nothing leads from it to them. */
async function eraseOrphans(core: Core, turn: Turn): Promise<void> {
  const { store } = core;
  const [left, pending, replies] = await Promise.all([
    store.messages.count({ id: { in: turn.messages } }),
    pendingMessages(store, turn.channel),
    store.messages.find({ id: { in: replyKeys(turn) } }),
  ]);
  const reposted = pending.filter(
    ({ reposts }) => reposts && turn.messages.includes(messageKey(turn.channel, reposts)),
  );
  if (left + reposted.length >= turn.messages.length || replies.length === 0) return;
  for (const reply of replies) await eraseMessage(core, reply);
  await store.database.scrub();
}

async function dropOldTalk({ store }: Core, { channel, number, aboutCast }: Turn): Promise<void> {
  const unanswered = { channel, conversation: null, number: { gt: 0, lte: number - ROLLING_TURNS } };
  const kept = { ...unanswered, aboutCast: true };
  const excess = aboutCast ? (await store.turns.count(kept)) - UNANSWERED_TURNS : 0;
  const old = [
    ...(await store.turns.find({ ...unanswered, aboutCast: false })),
    ...(excess > 0 ? await store.turns.find(kept, { orderBy: ['number'], limit: excess }) : []),
  ];
  if (old.length === 0) return;
  await store.messages.delete({ channel, conversation: null, turn: { in: old.map((turn) => turn.number) } });
  await store.turns.delete({ id: { in: old.map(({ id }) => id) } });
}

/** The last persona whose reply holds a question, unless they were talking to each other. */
async function whoAsked({ store }: Core, turn: Turn): Promise<string | undefined> {
  if (!turn.answered || turn.decision.format) return undefined;
  const replies = await store.messages.find({ id: { in: replyKeys(turn) } });
  return replies.sort((a, b) => b.arrival - a.arrival).find(({ text }) => asksQuestion(text))?.persona ?? undefined;
}

/** The time for follow-ups runs from the reply, not from the question. Whoever asked something gets the answer. */
function afterReplies(room: ChannelState, turn: Turn, at: number, asker: string | undefined): ChannelState {
  const renew = (exchange: ChannelState['exchanges'][number]): typeof exchange => {
    if (!turn.answered || exchange.person !== turn.person || exchange.at !== turn.at) return exchange;
    const personas = [...new Set([asker ?? [], exchange.personas].flat())];
    return { ...exchange, at, personas, asked: asker !== undefined };
  };
  return { ...room, exchanges: room.exchanges.map(renew), debate: room.debate && { ...room.debate, at } };
}

/** The turn's room is saved with the cursor, unless a command has since changed the room without finding this turn. */
async function moveCursor(
  lease: Lease,
  turn: Turn,
  after: Turn['after'] | undefined,
  at: number,
  asker?: string,
): Promise<void> {
  const { seenUntil, lastAside } = lease.channel;
  const cursor = {
    turns: turn.number,
    seenUntil: Math.max(seenUntil, turn.at),
    lastAside: turn.conversation ? lastAside : turn.number,
  };
  if (after) {
    const current = { roomRevision: { lte: after.roomRevision } };
    if (await lease.commitIf(current, { ...cursor, room: afterReplies(after.room, turn, at, asker) })) return;
  }
  await lease.commit(cursor);
}

/** Gives the conversation the state that the turn leaves, unless a command has set one since the turn began. */
async function updateConversation(
  core: Core,
  turn: Turn,
  { effects, overflowed }: Delivery,
  at: number,
): Promise<void> {
  if (!turn.conversation || !turn.after) return;
  const { conversations } = core.store;
  const { course: planned, steeredAt } = turn.after;
  const open = { id: turn.conversation, state: 'open' } as const;
  const times = { lastAt: at, storedAt: core.clock.now() };
  // The speakers were told of the change of stage, so the next turn's need not be.
  const course = stateSetBy(effects) ?? { ...planned, arrival: turn.answered ? null : planned.arrival };
  const stillOpen =
    (await conversations.patch({ ...open, steeredAt }, { ...times, course })) ??
    (await conversations.patch(open, times));
  // The conversation ended before this turn was saved, so an opted-out person's part in it has not been erased.
  const ended = stillOpen ? undefined : await conversations.get(turn.conversation);
  if (ended) await eraseOptedOut(core, ended);
  if (overflowed) await queueSummary(core, turn.conversation);
}

/** A crisis does not count toward the relationship, and someone who has opted out has none. */
async function updateRelationship({ store }: Core, { after, answered, decision, space, person }: Turn): Promise<void> {
  if (!after || !answered || decision.source === 'crisis' || (await loadMember(store, space, person)).optedOut) return;
  await changeMember(store, space, person, { bond: after.bond });
}

/** Records a turn and advances the channel's cursor. Every write before the cursor's can safely be made twice. */
export async function commit(
  core: Core,
  lease: Lease,
  turn: Turn,
  delivery: Delivery & { cast?: Cast } = { outcomes: turn.outcomes, effects: [] },
): Promise<void> {
  const { store, clock } = core;
  const { outcomes, effects, cast } = delivery;
  const at = timeInTurn(turn, clock.now());
  lease.assertHeld();
  const filed = { state: 'done', turn: turn.number, conversation: turn.conversation, retried: null } as const;
  const found = await store.messages.update({ id: { in: turn.messages }, state: 'pending' }, filed);
  if (outcomes.filter(({ result }) => result === 'posted').length < turn.decision.speakers.length)
    await settleUnsent(core, lease, turn);
  if (found < turn.messages.length) await eraseOrphans(core, turn);

  // Read again, because `reset` and `forget` may have changed or erased it meanwhile.
  const kept = await store.turns.patch({ id: turn.id }, { outcomes });
  if (kept) {
    await Promise.all([updateConversation(core, kept, delivery, at), updateRelationship(core, kept)]);
    for (const feature of core.features)
      await feature.afterTurn?.(core, { turn: kept, place: lease.channel.place, cast, effects });
  } else {
    await eraseLeftovers(core, turn);
  }
  const asker = kept && (await whoAsked(core, turn));
  await moveCursor(lease, turn, kept?.after, at, asker);
  await store.turns.patch({ id: turn.id }, { after: null });
  if (kept) await countTurn(core, kept, delivery.waitedMs);
  await followTurn(core, turn);
  if (!turn.conversation || turn.number % ROLLING_TURNS === 0) await dropOldTalk(core, turn);
}
