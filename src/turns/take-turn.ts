import type { Core } from '../core.js';
import { reconcile } from '../privacy/reconcile.js';
import { concernsCast } from '../routing/hear.js';
import { discard, finish } from './finish.js';
import type { Lease } from './lease.js';
import { openTurn } from './opening.js';
import { absorbRepost } from './planning/reposts.js';
import { readScene } from './planning/scene.js';
import { timeToWait } from './planning/waiting.js';
import { deliver } from './posting/deliver.js';

/** When the channel next needs attention. Undefined if nothing there awaits a turn. */
export type Next = { inMs: number } | undefined;

const AT_ONCE: Next = { inMs: 0 };

/**
 * One turn, under the channel's lease. Any step may be cut off: whoever takes the lease next finds the saved plan and
 * the saved replies, and goes on from there.
 */
export async function takeTurn(core: Core, lease: Lease, options: { waitForBursts: boolean }): Promise<Next> {
  const readAt = performance.now();
  const { scene, unfinished } = await readScene(core, lease.channel);

  // Its messages were erased, or it was cut off while finishing.
  if (unfinished && !scene?.burst.some(({ id }) => unfinished.messages.includes(id))) {
    await finish(core, lease, unfinished, { outcomes: unfinished.outcomes });
    return AT_ONCE;
  }
  if (!scene) return undefined;
  // A message that has waited through an outage may have been deleted in it. If the platform will not say, it is answered.
  if (concernsCast(scene.hearing) && (await reconcile(core, scene.gap, scene.burst, readAt))) return AT_ONCE;

  if (!unfinished) {
    if (await absorbRepost(core, scene)) return AT_ONCE;
    const inMs = options.waitForBursts ? timeToWait(scene, core.clock.now()) : 0;
    if (inMs > 0) return { inMs };
  }

  const { plan, drafts } = await openTurn(core, scene, unfinished, lease.signal);
  const delivery = await deliver(core, lease, plan, drafts);

  // The person added to the message, changed it or took it back before anything was posted.
  if (delivery === 'overtaken') {
    await discard(core, lease, plan.turn);
    return AT_ONCE;
  }

  await finish(core, lease, plan.turn, delivery);
  return scene.behind.length > 0 ? AT_ONCE : undefined;
}
