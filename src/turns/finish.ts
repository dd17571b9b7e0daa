import type { Core } from '../core.js';
import type { Room } from '../domain/channel.js';
import { replyKey, type Turn, timeInTurn } from '../domain/turn.js';
import { remember } from '../memory/remember.js';
import { countTurn } from '../records/activity.js';
import { learnFrom, updateConversation } from './aftermath.js';
import type { Lease } from './lease.js';
import type { Delivery } from './posting/deliver.js';

/** Talk that does not involve the cast is kept for this many turns. */
const ROLLING_TURNS = 20;

function replyIds(turn: Turn): string[] {
  return turn.decision.speakers.map((_, index) => replyKey(turn, index));
}

/** Clears what a turn wrote after `reset` or `forget` had erased its row. */
async function leaveNothing({ store }: Core, turn: Turn): Promise<void> {
  const { space, person, channel, storedAt } = turn;
  await store.messages.delete({ id: { in: replyIds(turn) } });
  await store.posts.delete({ space, person, channel, storedAt: { gte: storedAt } });
}

/** Drops a plan of which nothing was posted, so that its messages are planned again. */
export async function discard(core: Core, lease: Lease, turn: Turn): Promise<void> {
  const { store } = core;
  // Messages also stop being pending when another worker has taken over and answered them.
  await lease.commit({ turns: turn.number - 1 });
  await store.messages.delete({ id: { in: replyIds(turn) } });
  if ((await store.turns.delete({ id: turn.id })) === 0) await leaveNothing(core, turn);
}

/** A reply that was partly posted stays in history; one that never was does not. */
async function settleUnsent({ store }: Core, turn: Turn): Promise<void> {
  for (const { id, postIds } of await store.messages.find({ id: { in: replyIds(turn) }, state: 'sending' })) {
    await (postIds.length > 0 ? store.messages.patch({ id }, { state: 'done' }) : store.messages.delete({ id }));
  }
}

async function dropOldTalk({ store }: Core, { channel, number }: Turn): Promise<void> {
  const old = { gt: 0, lte: number - ROLLING_TURNS };
  await store.messages.delete({ channel, conversation: null, turn: old });
  await store.turns.delete({ channel, conversation: null, number: old });
}

/** The time for follow-ups runs from the reply, not from the question. */
function answeredAt(room: Room, turn: Turn, at: number): Room {
  const renew = (exchange: Room['exchanges'][number]): typeof exchange =>
    exchange.person === turn.person && exchange.at === turn.at ? { ...exchange, at } : exchange;
  return { ...room, exchanges: room.exchanges.map(renew) };
}

/** The turn's room is saved with the cursor, unless a command has since changed the room without finding this turn. */
async function moveCursor(lease: Lease, turn: Turn, after: Turn['after'] | undefined, at: number): Promise<void> {
  const { seenUntil, lastAside } = lease.channel;
  const cursor = {
    turns: turn.number,
    seenUntil: Math.max(seenUntil, turn.at),
    lastAside: turn.conversation ? lastAside : turn.number,
  };
  if (after) {
    const current = { roomRevision: { lte: after.roomRevision } };
    if (await lease.commitIf(current, { ...cursor, room: answeredAt(after.room, turn, at) })) return;
  }
  await lease.commit(cursor);
}

/** Records a turn and advances the channel's cursor. Every write before the cursor's can safely be made twice. */
export async function finish(core: Core, lease: Lease, turn: Turn, delivery: Delivery): Promise<void> {
  const { store, clock } = core;
  const { outcomes } = delivery;
  const at = timeInTurn(turn, clock.now());
  lease.assertHeld();

  const filed = { state: 'done', turn: turn.number, conversation: turn.conversation } as const;
  await store.messages.update({ id: { in: turn.messages }, state: 'pending' }, filed);
  if (outcomes.filter(({ result }) => result === 'posted').length < turn.decision.speakers.length) {
    await settleUnsent(core, turn);
  }

  // Read again, because `reset` and `forget` may have changed it meanwhile. If it is gone, it must leave nothing behind.
  const kept = await store.turns.patch({ id: turn.id }, { outcomes });
  if (kept) {
    await Promise.all([updateConversation(core, kept, delivery, at), learnFrom(core, kept)]);
    await remember(core, kept, { ...delivery, ids: [...turn.messages, ...replyIds(turn)], place: lease.channel.place });
  } else {
    await leaveNothing(core, turn);
  }
  await moveCursor(lease, turn, kept?.after, at);
  await store.turns.patch({ id: turn.id }, { after: null });
  if (kept) await countTurn(core, kept, delivery.waitedMs);
  if (!turn.conversation || turn.number % ROLLING_TURNS === 0) await dropOldTalk(core, turn);
}
