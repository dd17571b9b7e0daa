import type { Core } from '../core/core.js';
import type { JobKind } from '../core/feature.js';
import { spaceOf } from '../domain/place.js';
import { SECOND } from '../domain/time.js';
import { turnKey } from '../domain/turn.js';
import { slotsPerSpace } from '../model/slots.js';
import { commit } from './commit.js';
import { LeaseLostError, withLease } from './lease.js';
import { enqueueChannel, turnQueue } from './queue.js';
import { takeTurn } from './take-turn.js';

const WHEN_TAKEN = { inMs: SECOND };
/** A dead worker's job comes back a little before its lease runs out. Waiting keeps its place at the head of the queue. */
const WAIT_FOR_LEASE = 3.5 * SECOND;

/** Takes a channel's turns in this process until none is left, for platforms whose turns are not queued. */
export async function takePendingTurns(
  core: Core,
  channel: string,
  { waitForBursts, interrupt }: { waitForBursts: boolean; interrupt?: AbortSignal },
): Promise<void> {
  while ((await core.store.messages.count({ channel, state: 'pending' }, 1)) > 0) {
    interrupt?.throwIfAborted();
    const result = await withLease(core, { channel, interrupt }, (lease) => takeTurn(core, lease, { waitForBursts }))
      // A lease can run out while a laptop sleeps, and no sweep would try these channels again.
      .catch((error) => (error instanceof LeaseLostError ? ('taken' as const) : Promise.reject(error)));
    const next = result === 'taken' ? WHEN_TAKEN : result;
    // A newer message may end the wait early, so the channel is looked at again soon.
    if (next?.inMs) await core.clock.sleep(Math.min(next.inMs, SECOND / 4), interrupt);
  }
}

/** A job takes one turn, and then the channel queues again, so that a long backlog does not hold a worker. */
async function runTurnJob(core: Core, channel: string): Promise<void> {
  const result = await withLease(core, { channel, patienceMs: WAIT_FOR_LEASE }, async (lease) => ({
    next: await takeTurn(core, lease, { waitForBursts: true }),
    place: lease.channel.place,
  }));
  // Its holder is at work, and the sweep comes back to whatever they leave pending.
  if (result === 'taken' || !result.next) return;
  if (result.next.inMs === 0) return enqueueChannel(core, result.place);
  setTimeout(() => enqueueChannel(core, result.place), result.next.inMs).unref();
}

/** Moves the messages of a turn that keeps failing out of the way, so that the channel can go on. */
async function park(core: Core, channel: string): Promise<void> {
  const { messages, turns } = core.store;
  await withLease(core, { channel }, async (lease) => {
    const turn = await turns.get(turnKey(channel, lease.channel.turns + 1));
    await messages.update(
      { channel, state: 'pending', ...(turn && { id: { in: turn.messages } }) },
      { state: 'parked' },
    );
    if (turn) await commit(core, lease, turn);
  });
}

/** Turns that wait on a hung model would otherwise fill the worker, so a space at its share of it waits aside. */
function sharedFairly(core: Core, queue: string, concurrency: number, run: JobKind['run']): JobKind['run'] {
  const spaces = new Map<string, { running: number; waiting: Set<string> }>();
  return async (channel) => {
    const id = spaceOf(channel);
    const space = spaces.get(id) ?? { running: 0, waiting: new Set() };
    spaces.set(id, space);
    if (space.running >= slotsPerSpace(concurrency)) return void space.waiting.add(channel);
    space.waiting.delete(channel);
    space.running++;
    try {
      await run(channel);
    } finally {
      const [next] = space.waiting;
      // The sweep finds the channels that this misses.
      if (next && space.waiting.delete(next)) void core.jobs.add(queue, next, { backlog: true }).catch(() => undefined);
      if (--space.running === 0 && space.waiting.size === 0) spaces.delete(id);
    }
  };
}

export function turnJobs(core: Core, platform: string, concurrency: number): JobKind {
  const { messages } = core.store;
  const queue = turnQueue(platform);
  return {
    queue,
    concurrency,
    run: sharedFairly(core, queue, concurrency, (channel) => runTurnJob(core, channel)),
    due: () => messages.distinct('channel', { state: 'pending', platform }),
    setAside: (channel) => park(core, channel),
    async restore(channel) {
      await messages.update({ channel, state: 'parked' }, { state: 'pending' });
    },
  };
}
