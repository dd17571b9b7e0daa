import type { Core } from '../core.js';
import { CLOCK_SKEW } from '../domain/time.js';
import type { Turn } from '../domain/turn.js';
import { eraseOptedOut } from '../privacy/opt-out.js';
import { changeMember, loadMember } from '../records/spaces.js';
import { countTransition } from '../records/transitions.js';
import { trailOf } from '../routing/situation.js';
import type { Delivery } from './posting/deliver.js';
import { queueSummary } from './writing/summary.js';

/** Gives the conversation the course that the turn leaves, unless a command has set one since. */
export async function updateConversation(
  core: Core,
  turn: Turn,
  { steered, overflowed }: Delivery,
  at: number,
): Promise<void> {
  if (!turn.conversation || !turn.after) return;
  const { conversations } = core.store;
  const open = { id: turn.conversation, state: 'open' } as const;
  const times = { lastAt: at, storedAt: core.clock.now() };
  // The speakers were told of the arrival in this stage, so the next turn's need not be.
  const course = steered ?? { ...turn.after.course, arrival: turn.answered ? null : turn.after.course.arrival };
  const unsteered = await conversations.patch({ ...open, steeredAt: { lte: turn.storedAt } }, { ...times, course });
  // A command from the future came before the clock was put back, and so before this turn.
  const longAgo = { ...open, steeredAt: { gt: times.storedAt + CLOCK_SKEW } };
  const stillOpen =
    unsteered ??
    (await conversations.patch(longAgo, { ...times, course, steeredAt: 0 })) ??
    (await conversations.patch(open, times));
  // It ended before this turn was saved, so the erasing that ending does has missed it.
  const ended = stillOpen ? undefined : await conversations.get(turn.conversation);
  if (ended) await eraseOptedOut(core, ended);
  if (overflowed) await queueSummary(core, turn.conversation);
}

/** Nothing is learned from a crisis, or from someone who has opted out. */
export async function learnFrom(core: Core, turn: Turn): Promise<void> {
  const { store, policy, monitor } = core;
  const { after, decision, space, person } = turn;
  if (!after || !turn.answered || decision.source === 'crisis') return;
  if ((await loadMember(store, space, person)).optedOut) return;
  await changeMember(store, space, person, { bond: after.bond });

  const from = trailOf(after.course, person).moves.at(-2);
  const hit = decision.predictionHit;
  if (!from || hit === null) return;
  monitor.event('predictionChecked', { turn: turn.id, hit });
  if (policy.learning) await countTransition(store, space, { from, to: decision.move, hit });
}
