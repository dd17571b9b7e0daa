import type { Core } from '../core/core.js';
import type { Lease, PlannedTurn } from '../core/turn.js';
import { reconcile } from '../privacy/reconcile.js';
import { concernsCast } from '../routing/addressee.js';
import { inBackground } from '../util/async.js';
import { once } from '../util/memo.js';
import { timeToWait } from './burst.js';
import { commit, discard } from './commit.js';
import { absorbRepost, loadContext } from './context.js';
import { deliver } from './deliver.js';
import { gather, generate } from './generate.js';
import { readHistory } from './history.js';
import { type Plan, plan, savePlan } from './plan.js';
import { withQuietLine } from './quiet-line.js';
import { settleRetry, withoutRetried } from './retry.js';
import { draftAhead } from './second-opinion.js';
import { hearVoiceMessages } from './voice.js';

/** When the channel next needs attention. Undefined if nothing there awaits a turn. */
export type Next = { inMs: number } | undefined;

const AT_ONCE: Next = { inMs: 0 };

/**
 * One turn, under the channel's lease: context, plan, generate, deliver, commit. Intake has saved its messages.
 * Any step may be cut off. Whoever takes the lease next finds the saved plan and replies, and goes on from there.
 */
export async function takeTurn(core: Core, lease: Lease, options: { waitForBursts: boolean }): Promise<Next> {
  const readAt = performance.now();
  const { context, unfinished } = await loadContext(core, lease);
  // Its messages were erased, or it was cut off while committing.
  if (unfinished && !context?.burst.some(({ id }) => unfinished.messages.includes(id))) {
    await commit(core, lease, unfinished);
    return AT_ONCE;
  }
  if (!context) return undefined;

  // A message that has waited through an outage may have been deleted in it. If the platform will not say, it is answered.
  if (concernsCast(context.addressee) && (await reconcile(core, context.gap, context.burst, readAt))) return AT_ONCE;
  if (!unfinished) {
    if ((await absorbRepost(context)) || (await hearVoiceMessages(context))) return AT_ONCE;
    const inMs = options.waitForBursts ? timeToWait(context) : 0;
    if (inMs > 0) return { inMs };
  }

  const history = once(() => inBackground(readHistory(context).then((read) => withoutRetried(context, read))));
  const gathered = once(() => inBackground(gather(context, history())));
  // A message to a persona is nearly sure to be answered, so its prompt is gathered while the turn is being planned.
  if (context.addressee.kind === 'personas') void gathered();
  const { guess, settled }: Plan = unfinished
    ? { settled: Promise.resolve({ ...context, turn: unfinished, resumed: true }) }
    : await plan(context, history);
  const write = (planned: PlannedTurn): ReturnType<typeof generate> => generate(planned, gathered);
  const finish = guess ? draftAhead(guess, settled, write) : write;
  const planned = await settled;
  // The model writes while the plan is being saved. If this turn ends early, releasing the lease stops it.
  const [generated, saved] = await Promise.all([finish(planned), planned.resumed || savePlan(planned)]);
  // Another worker saved a plan first, and the next attempt resumes that one.
  if (!saved) return AT_ONCE;

  const delivery = await deliver(withQuietLine(generated), options);
  if (delivery === 'overtaken') {
    await discard(core, lease, planned.turn);
    return AT_ONCE;
  }
  await settleRetry(planned, delivery.outcomes);
  await commit(core, lease, planned.turn, { ...delivery, cast: context.cast });
  return context.queued.length > 0 ? AT_ONCE : undefined;
}
