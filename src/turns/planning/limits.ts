import type { Core } from '../../core.js';
import { personKey } from '../../domain/place.js';
import { MINUTE } from '../../domain/time.js';
import { firstTo } from '../../records/marks.js';
import { ALL_SPACES, nextReset, spentBudget, whenReset } from '../../records/usage.js';
import { isNewsHere } from '../notices.js';
import type { Scene } from './scene.js';

type Asker = Pick<Scene, 'space' | 'channel' | 'member'>;

export interface Limit {
  /** Names the limit, and when it lifts. */
  reason: string;
  /** True only the first time, so that people are told once. */
  isNews(): Promise<boolean>;
}

async function overBudget(core: Core, asker: Asker): Promise<Limit | undefined> {
  const spent = await spentBudget(core, asker.space);
  if (!spent) return undefined;
  const { whose, cap } = spent;
  const now = core.clock.now();
  const budget = whose === ALL_SPACES ? "The operator's daily token budget" : 'The daily token budget here';
  return {
    reason: `${budget} is spent, so the cast is resting. It resets ${whenReset(now)}.`,
    isNews() {
      core.monitor.event('limitReached', { cause: 'budget', space: whose });
      if (whose === ALL_SPACES) core.monitor.alert('budget', 'COTERIE_DAILY_TOKENS is spent until 00:00 UTC.');
      return isNewsHere(core, asker, `budget/${whose}/${cap}`, nextReset(now));
    },
  };
}

async function tooFast(core: Core, { space, member }: Asker): Promise<Limit | undefined> {
  if (core.policy.turnsPerMinute === null) return undefined;
  const allowed = Math.min(core.policy.turnsPerMinute, space.turnsPerMinute ?? Infinity);
  const now = core.clock.now();
  const lastMinute = {
    space: space.id,
    person: member.person,
    answered: true,
    storedAt: { gt: now - MINUTE, lte: now },
  };
  if ((await core.store.turns.count(lastMinute, allowed)) < allowed) return undefined;
  return {
    reason: `The cast answers each person at most ${allowed} times a minute. Try again in a minute.`,
    isNews() {
      core.monitor.event('limitReached', { cause: 'rate', space: space.id });
      return firstTo(core, `rate/${personKey(space.id, member.person)}`, now + MINUTE);
    },
  };
}

/** What would stop the cast from answering this person now. */
export async function findLimit(core: Core, asker: Asker): Promise<Limit | undefined> {
  const [budget, rate] = await Promise.all([overBudget(core, asker), tooFast(core, asker)]);
  return budget ?? rate;
}
