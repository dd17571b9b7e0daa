import { dayOf } from '../../../domain/time.js';
import { counted, percent } from '../../../text/format.js';
import type { Insight, Playbook } from '../schemas.js';
import type { Difference, HistoryEntry } from './history.js';
import type { Imported } from './import.js';
import type { ArchetypeRow, PlaybookRow } from './overview.js';
import type { Saved } from './playbooks.js';
import type { Estimate, Stats, Summary } from './stats.js';
import { describeStep, inShort, runsOf } from './steps.js';

// Plain sentences that the chat commands and the command line share.

const MOST_NAMED = 10;

function usage({ uses, successRate }: Pick<Insight, 'uses' | 'successRate'>): string {
  return successRate === null ? 'not used yet' : `${counted(uses, 'use')}, ${percent(successRate)} success`;
}

/** `coach ×3 → guru` */
export function describeOrder({ order }: PlaybookRow): string {
  return inShort(order).join(' → ');
}

/** `starter, in force, experimental, 12 uses, 75% success` */
export function standing(row: PlaybookRow): string {
  const status = row.status === 'canary' ? `canary at ${percent(row.canary ?? 0)}` : row.status;
  return [row.origin, status, row.maturity, usage(row)].join(', ');
}

export function playbookLines(row: PlaybookRow): string[] {
  const { archetype, category, stage, steps, avoidRoles, avoid, version } = row;
  return [
    `For: ${archetype ?? 'anyone without a playbook of their own'}, in ${category ?? 'any category'}, at ${stage ?? 'any stage'}`,
    ...runsOf(steps.map(describeStep)).map(({ item, first, last }) =>
      last > first ? `Steps ${first} to ${last}: ${item}` : `Step ${first}: ${item}`,
    ),
    ...(avoidRoles.length > 0 ? [`Keeps quiet: ${avoidRoles.join(', ')}`] : []),
    ...avoid.map((line) => `Avoid: ${line}`),
    `Version ${version}: ${standing(row)}`,
  ];
}

export function describeArchetype({ signs, origin, state, mergedInto, evidence }: ArchetypeRow): string {
  const fate = state === 'merged' ? `merged into ${mergedInto}` : state;
  const found = evidence.conversations > 0 ? `, found in ${counted(evidence.conversations, 'conversation')}` : '';
  return [signs.join(', '), `(${origin}, ${fate}${found})`].join(' ').trim();
}

const WORDED_BY: Record<Insight['source'], string> = {
  model: 'worded by the model',
  statistics: 'from statistics alone',
  admin: 'worded by an admin',
};

export function describeInsight(insight: Insight): string {
  const { text, type, archetype, category, confidence, evidence, source } = insight;
  const about = [type, archetype, category].filter(Boolean).join(', ');
  const support = `confidence ${confidence.toFixed(2)} from ${counted(evidence, 'conversation')}`;
  return `${text} (${about}; ${support}; ${usage(insight)}; ${WORDED_BY[source]})`;
}

export function describeDifference({ field, before, after }: Difference): string {
  return `${field}: ${before ?? 'none'} → ${after ?? 'none'}`;
}

export function describeVersion({ version, change, author, at }: HistoryEntry): string {
  return version === 0 ? "Version 0: the cast's own" : `Version ${version}: ${change}, by ${author} on ${dayOf(at)}`;
}

export function describeSaved({ result, playbook: { key, version } }: Saved, done: string): string {
  if (result === 'saved') return `${done} "${key}" is now at version ${version}.`;
  if (result === 'unchanged') return `Nothing to change: "${key}" is already so.`;
  return `Not saved: "${key}" was changed in the meantime, and is now at version ${version}.`;
}

export function describeCanary({ canary }: Playbook): string {
  if (!canary) return 'The canary is over: every conversation gets these steps.';
  const rest = canary.previous ? 'get the ones before' : 'do without this playbook';
  return `${percent(canary.share)} of conversations get these steps, and the rest ${rest}.`;
}

export function describeImport({ created, changed, unchanged, archetypes }: Imported): string {
  const named = (label: string, keys: string[]): string[] => {
    const more = keys.length > MOST_NAMED ? ` and ${keys.length - MOST_NAMED} more` : '';
    return keys.length > 0 ? [`${label}: ${keys.slice(0, MOST_NAMED).join(', ')}${more}.`] : [];
  };
  return [
    `Imported ${counted(created.length + changed.length + unchanged.length, 'playbook')}.`,
    ...named('New', created),
    ...named('Changed', changed),
    ...named('Already the same', unchanged),
    ...named('Archetypes added or changed', archetypes),
  ].join(' ');
}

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
    headline: `${verdict(gain)} These are the last ${counted(days, 'day')}, with 95% intervals. An outcome is one person's conversation, and quality runs from 0 to 10.`,
    lines: [
      describeSummary('All', all),
      describeSummary('Playbooks in force', arms.playbook),
      describeSummary('Trials', arms.trial),
      describeSummary('Ordinary routing', arms.control),
      ...playbooks.slice(0, MOST_NAMED).map((playbook) => describeSummary(`Playbook ${playbook.key}`, playbook)),
    ],
  };
}
