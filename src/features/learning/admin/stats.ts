import { ARMS, type Arm } from '../../../domain/decision.js';
import { DAY, dayOf } from '../../../domain/time.js';
import { counted, percent } from '../../../text/format.js';
import { type LearningDay, Totals } from '../schemas.js';
import { loadRepertoire } from './describe.js';
import type { KnowledgeScope } from './input.js';
import { isShown } from './standing.js';

export const STATS_DAYS = { usual: 30, most: 365 } as const;

const Z = 1.96;
const BEST_QUALITY = 10;
/** Below this, a run of equal scores would give an interval of no width. */
const FEWEST_FOR_INTERVAL = 5;

/** With its 95% interval. */
export interface Estimate {
  mean: number;
  low: number;
  high: number;
}

/** An outcome is how one conversation went for one person. Each figure is null until there is one. */
export interface Summary {
  outcomes: number;
  /** 0 to 10 */
  quality: Estimate | null;
  /** 0 to 1 */
  success: Estimate | null;
  rated: number;
  /** 1 to 5 */
  rating: number | null;
}

export interface Stats {
  days: number;
  all: Summary;
  arms: Record<Arm, Summary>;
  /** The quality of playbooks in force, less the control's. Null until each has five outcomes. */
  gain: Estimate | null;
  /** Most used first. Guesses, and playbooks that have been pruned, count only among the trials. */
  playbooks: (Summary & { key: string; name: string; gain: Estimate | null })[];
  /** Oldest first, without the days on which nothing was analysed. */
  daily: { day: string; all: Summary; arms: Record<Arm, Summary> }[];
}

function combined(parts: readonly Totals[]): Totals {
  const total = Totals.parse({});
  const fields = Totals.keyof().options;
  for (const part of parts) for (const field of fields) total[field] += part[field];
  return total;
}

/** Student's t at 95%, by its series in the degrees of freedom: within 1% from four up. */
export function tValue(freedom: number): number {
  return Z + 2.372 / freedom + 2.823 / freedom ** 2 + 2.556 / freedom ** 3;
}

function varianceOfMean({ count, quality, qualitySquared }: Totals): number {
  return Math.max(0, qualitySquared - quality ** 2 / count) / (count - 1) / count;
}

function meanQuality(totals: Totals): Estimate {
  const { count, quality } = totals;
  const mean = quality / count;
  const margin = count < FEWEST_FOR_INTERVAL ? BEST_QUALITY : tValue(count - 1) * Math.sqrt(varianceOfMean(totals));
  return { mean, low: Math.max(0, mean - margin), high: Math.min(BEST_QUALITY, mean + margin) };
}

/** Wilson's interval, which holds at a rate of 0 or 1 too. */
function successRate({ count, success }: Totals): Estimate {
  const mean = success / count;
  const centre = (success + Z ** 2 / 2) / (count + Z ** 2);
  const margin = (Z * Math.sqrt(success * (1 - mean) + Z ** 2 / 4)) / (count + Z ** 2);
  return { mean, low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}

/** Welch's interval, with the smaller group's degrees of freedom, which errs on the wide side. */
function gainOver(control: Totals, totals: Totals): Estimate | null {
  const fewest = Math.min(control.count, totals.count);
  if (fewest < FEWEST_FOR_INTERVAL) return null;
  const mean = totals.quality / totals.count - control.quality / control.count;
  const margin = tValue(fewest - 1) * Math.sqrt(varianceOfMean(totals) + varianceOfMean(control));
  return { mean, low: mean - margin, high: mean + margin };
}

function summarise(totals: Totals): Summary {
  const { count, rated, rating } = totals;
  return {
    outcomes: count,
    quality: count > 0 ? meanQuality(totals) : null,
    success: count > 0 ? successRate(totals) : null,
    rated,
    rating: rated > 0 ? rating / rated : null,
  };
}

function armTotals(rows: readonly LearningDay[], arm: Arm): Totals {
  return combined(rows.map(({ arms }) => arms[arm]));
}

function overArms(rows: readonly LearningDay[]): Pick<Stats, 'all' | 'arms'> {
  const arms = Object.fromEntries(ARMS.map((arm) => [arm, summarise(armTotals(rows, arm))]));
  return { all: summarise(combined(ARMS.map((arm) => armTotals(rows, arm)))), arms: arms as Stats['arms'] };
}

/** Over the last `days`, today included. It reads one row a day, however many conversations there were. */
export async function spaceStats(scope: KnowledgeScope, days: number = STATS_DAYS.usual): Promise<Stats> {
  const { core, space, cast } = scope;
  const repertoire = await loadRepertoire(scope);
  const first = dayOf(core.clock.now() - (days - 1) * DAY);
  const found = await core.store.learningDays.find({ space, day: { gte: first } }, { orderBy: ['day'] });
  const rows = found.filter((row) => row.cast === cast.id);
  const control = armTotals(rows, 'control');
  const byKey = new Map<string, Totals>();
  for (const day of rows.flatMap(({ playbooks }) => playbooks)) {
    byKey.set(day.key, combined([byKey.get(day.key) ?? [], day].flat()));
  }
  return {
    days,
    ...overArms(rows),
    gain: gainOver(control, armTotals(rows, 'playbook')),
    playbooks: repertoire.playbooks
      .filter((playbook) => isShown(repertoire, playbook))
      .flatMap(({ key, name }) => {
        const totals = byKey.get(key);
        return totals ? { key, name, ...summarise(totals), gain: gainOver(control, totals) } : [];
      })
      .sort((a, b) => b.outcomes - a.outcomes),
    daily: rows.map((row) => ({ day: row.day, ...overArms([row]) })),
  };
}

const PLAYBOOKS_DESCRIBED = 10;

function interval({ mean, low, high }: Estimate, write: (value: number) => string): string {
  return `${write(mean)} (${write(low)} to ${write(high)})`;
}

function describeSummary(label: string, { outcomes, quality, success, rated, rating }: Summary): string {
  if (!quality || !success) return `${label}: none`;
  const figures = [
    counted(outcomes, 'outcome'),
    `quality ${interval(quality, (value) => value.toFixed(1))}`,
    `success ${interval(success, percent)}`,
    ...(rating === null ? [] : [`rated ${rating.toFixed(1)} in ${rated}`]),
  ];
  return `${label}: ${figures.join(', ')}`;
}

function verdict(gain: Estimate | null): string {
  if (!gain) return 'It is too early to compare playbooks with ordinary routing: each needs five outcomes.';
  const by = interval(gain, (value) => `${value < 0 ? '' : '+'}${value.toFixed(1)}`);
  if (gain.low > 0) return `Playbooks do better than ordinary routing: quality ${by}.`;
  if (gain.high < 0) return `Playbooks do worse than ordinary routing: quality ${by}.`;
  return `Playbooks and ordinary routing cannot be told apart yet: quality ${by}.`;
}

export function describeStats({ days, all, arms, gain, playbooks }: Stats): { headline: string; lines: string[] } {
  if (all.outcomes === 0) {
    const headline = `No conversation has been analysed in the last ${counted(days, 'day')}. One is analysed when it ends, if people wrote more than three messages in it.`;
    return { headline, lines: [] };
  }
  return {
    headline: `${verdict(gain)} These are the last ${counted(days, 'day')}, with 95% intervals. An outcome is one person's conversation. Its quality runs from 0 to 10, and it is a success if it beats the usual one on ordinary routing, which is how the cast answers with no playbook.`,
    lines: [
      describeSummary('All', all),
      describeSummary('Playbooks in force', arms.playbook),
      describeSummary('Trials', arms.trial),
      describeSummary('Ordinary routing', arms.control),
      ...playbooks
        .slice(0, PLAYBOOKS_DESCRIBED)
        .map((playbook) => describeSummary(`Playbook "${playbook.name}"`, playbook)),
    ],
  };
}
