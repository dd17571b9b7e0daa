import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Core } from '../core/core.js';
import type { Lease } from '../core/turn.js';
import type { Channel } from '../domain/channel.js';
import { UnavailableError } from '../domain/errors.js';
import { CLOCK_SKEW, SECOND } from '../domain/time.js';
import { claimExpired } from '../store/bookkeeping.js';

const LEASE_MS = 8 * SECOND;
const HEARTBEAT_MS = SECOND;
/** The holder gives up this long before anyone else may take over. */
const SAFETY_MS = 2 * SECOND;
const RETRY_MS = 0.5 * SECOND;

export class LeaseLostError extends UnavailableError {
  constructor() {
    super('The lease on a channel ran out; its turn will be resumed.');
  }
}

function acquire({ store, clock }: Core, id: string, leaseOwner: string): Promise<Channel | undefined> {
  const now = clock.now();
  const terms = { id, deadline: 'leaseUntil', now, longest: LEASE_MS + CLOCK_SKEW } as const;
  return claimExpired(store.channels, terms, { leaseOwner, leaseUntil: now + LEASE_MS });
}

export async function withLease<Result>(
  core: Core,
  { channel: id, interrupt, patienceMs = 0 }: { channel: string; interrupt?: AbortSignal; patienceMs?: number },
  work: (lease: Lease) => Promise<Result>,
): Promise<Result | 'taken'> {
  const ours = { id, leaseOwner: randomUUID() };
  let renewedAt = performance.now();
  const channel = await acquire(core, id, ours.leaseOwner);
  if (!channel) {
    if (patienceMs <= 0) return 'taken';
    await delay(RETRY_MS);
    return withLease(core, { channel: id, interrupt, patienceMs: patienceMs - RETRY_MS }, work);
  }

  const over = new AbortController();
  let lost = false;
  const lose = (): void => {
    lost = true;
    over.abort(new LeaseLostError());
  };
  const stop = (): void => over.abort(interrupt?.reason);
  const checkTime = (): void => {
    if (performance.now() - renewedAt > LEASE_MS - SAFETY_MS) lose();
  };
  const renew = async (): Promise<void> => {
    checkTime();
    if (over.signal.aborted) return;
    const askedAt = performance.now();
    if (await core.store.channels.patch(ours, { leaseUntil: core.clock.now() + LEASE_MS })) renewedAt = askedAt;
    else lose();
  };
  // One missed beat is no loss: `checkTime` decides when too many have been.
  const heartbeat = setInterval(() => renew().catch(checkTime), HEARTBEAT_MS);
  interrupt?.addEventListener('abort', stop);

  try {
    return await work({
      channel,
      signal: over.signal,
      assertHeld() {
        checkTime();
        over.signal.throwIfAborted();
      },
      async commit(changes) {
        if (await core.store.channels.patch(ours, changes)) return;
        lose();
        over.signal.throwIfAborted();
      },
      commitIf: async (where, changes) => Boolean(await core.store.channels.patch({ ...where, ...ours }, changes)),
    });
  } catch (error) {
    throw lost ? new LeaseLostError() : error;
  } finally {
    clearInterval(heartbeat);
    interrupt?.removeEventListener('abort', stop);
    // Stops any model call that the turn no longer needs.
    over.abort();
    // A lost lease is left to run out, so that a post that was cut off has landed before anyone looks for it.
    // If the store is down, it runs out too.
    if (!lost) await core.store.channels.patch(ours, { leaseOwner: null, leaseUntil: 0 }).catch(() => undefined);
  }
}
