import { LOCAL_SPACE } from '../../domain/place.js';
import { DAY, dayOf } from '../../domain/time.js';
import { type Learned, whatWasLearned } from '../../features/learning/admin/learned.js';
import { type Stats, spaceStats } from '../../features/learning/admin/stats.js';
import { type Spending, spendingIn } from '../../model/spending.js';
import { tokensOn } from '../../model/usage.js';
import { ACTIVITY_DAYS, type Activity, activityOn, WAIT_SECONDS } from '../../store/activity.js';
import { CastInput, endpoint, type Session, scopeOf } from '../endpoint.js';

/** So that a space's first day is not one bar across a whole chart. */
const FEWEST_DAYS = 7;

export interface Count {
  label: string;
  count: number;
}

export interface QueueView {
  name: string;
  /** Null while the queue cannot be reached. */
  waiting: number | null;
  setAside: number;
}

export interface OverviewView {
  /** Oldest first, and up to today. */
  days: { day: string; conversations: number; turns: number; tokens: number }[];
  stats: Stats;
  learned: Learned;
  learning: boolean;
  sources: Count[];
  speakers: Count[];
  waits: Count[];
  predictions: { made: number; hit: number };
  /** Null where there is no cap, or none that is this space's business. */
  dailyTokens: number | null;
  /** Null while nothing has had a price. */
  spending: Spending | null;
  queues: QueueView[];
}

function summed(days: readonly Activity[]): Activity {
  const total: Activity = {};
  for (const [name, count] of days.flatMap(Object.entries<number>)) total[name] = (total[name] ?? 0) + count;
  return total;
}

function breakdown(total: Activity, kind: string): Count[] {
  return Object.entries(total)
    .filter(([name]) => name.startsWith(`${kind}:`))
    .map(([name, count]) => ({ label: name.slice(kind.length + 1), count }));
}

function waitsOf(total: Activity): Count[] {
  const within = WAIT_SECONDS.map((seconds, index) => ({
    label: `${WAIT_SECONDS[index - 1] ?? 0}–${seconds} s`,
    count: total[`wait:${seconds}`] ?? 0,
  }));
  return [...within, { label: 'longer', count: total['wait:longer'] ?? 0 }];
}

async function queueView({ core }: Session, name: string): Promise<QueueView> {
  const [waiting, setAside] = await Promise.all([
    core.jobs.depth(name).catch(() => null),
    core.store.failures.count({ queue: name, setAside: true }),
  ]);
  return { name, waiting, setAside };
}

/** Reads a few rows a day, however much was said. */
export const overview = endpoint(CastInput, async (session, input): Promise<OverviewView> => {
  const { core, space } = session;
  const scope = await scopeOf(session, input);
  const now = core.clock.now();
  const times = Array.from({ length: ACTIVITY_DAYS }, (_, index) => now - (ACTIVITY_DAYS - 1 - index) * DAY);
  const [activity, tokens, spending = null, stats, learned, queues] = await Promise.all([
    activityOn(core.store, space.id, times),
    tokensOn(core.store, space.id, times),
    spendingIn(core.store, space.id, { now, personas: scope.cast.personas }),
    spaceStats(scope, ACTIVITY_DAYS),
    whatWasLearned(scope),
    Promise.all(session.queues.map((name) => queueView(session, name))),
  ]);
  const days = times.map((at, index) => {
    const { conversations = 0, turns = 0 } = activity[index] ?? {};
    return { day: dayOf(at), conversations, turns, tokens: tokens[index] ?? 0 };
  });
  const first = days.findIndex(
    ({ day, turns }, index) => turns > 0 || day === stats.daily[0]?.day || index === days.length - FEWEST_DAYS,
  );
  const total = summed(activity);
  return {
    days: days.slice(first),
    stats,
    learned,
    learning: core.policy.learning,
    sources: breakdown(total, 'source').sort((a, b) => b.count - a.count),
    speakers: breakdown(total, 'speakers').sort((a, b) => Number(a.label) - Number(b.label)),
    waits: waitsOf(total),
    predictions: { made: total.predicted ?? 0, hit: total.hit ?? 0 },
    dailyTokens: space.dailyTokens ?? (space.id === LOCAL_SPACE ? core.policy.dailyTokens : null),
    spending,
    queues,
  };
});
