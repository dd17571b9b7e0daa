import type { Count, OverviewView } from '../../../src/dashboard/pages/overview.js';
import type { Summary } from '../../../src/features/learning/admin/stats.js';
import { estimated, number, shortDay } from '../../format.js';
import type { Drawing, Figure } from '../../parts/chart.js';

const PLAYBOOKS_SHOWN = 7;
const LONGEST_LABEL = 22;
const BAR = { borderRadius: 4, maxBarThickness: 28 };
const NO_LEGEND = { legend: { display: false } };
const NAMES = { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 12 } };
const AMOUNTS = { border: { display: false }, ticks: { maxTicksLimit: 6 } };
const COUNTS = {
  ...AMOUNTS,
  beginAtZero: true,
  ticks: { maxTicksLimit: 5, precision: 0, format: { notation: 'compact', maximumFractionDigits: 1 } },
} as const;

const faint = (colour: string): string => `color-mix(in srgb, ${colour} 30%, transparent)`;

export function bars(counts: Count[], heading: [string, string], { across = false, cap = 0 } = {}): Figure {
  const labels = counts.map(({ label }) => label);
  const limit = {
    type: 'line' as const,
    label: 'Daily cap',
    data: labels.map(() => cap),
    borderDash: [5, 4],
    borderWidth: 2,
    pointRadius: 0,
  };
  return {
    table: [heading, ...counts.map(({ label, count }) => [label, number(count)])],
    draw: ({ accent, bad }) => ({
      type: 'bar',
      data: {
        labels,
        datasets: [
          { label: heading[1], data: counts.map(({ count }) => count), backgroundColor: accent, ...BAR },
          ...(cap > 0 ? [{ ...limit, borderColor: bad }] : []),
        ],
      },
      options: {
        indexAxis: across ? 'y' : 'x',
        scales: across ? { x: COUNTS, y: { ...NAMES, ticks: { autoSkip: false } } } : { x: NAMES, y: COUNTS },
        plugins: NO_LEGEND,
      },
    }),
  };
}

export function qualityByDay({ days, stats }: OverviewView): Figure {
  const rows = days.map(({ day }) => ({ day, ...stats.daily.find((found) => found.day === day) }));
  const line = (
    label: string,
    colour: string,
    of: (row: (typeof rows)[number]) => Summary | undefined,
  ): Drawing['data']['datasets'][number] => ({
    label,
    data: rows.map((row) => of(row)?.quality?.mean ?? null),
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: 2,
    pointRadius: 2.5,
    cubicInterpolationMode: 'monotone',
    spanGaps: true,
  });
  return {
    height: 270,
    table: [
      ['Day', 'All', 'Playbooks', 'Control'],
      ...stats.daily.map(({ day, all, arms }) => [
        shortDay(day),
        ...[all, arms.playbook, arms.control].map(({ quality }) => estimated(quality)),
      ]),
    ],
    draw: ({ accent, control, second }) => ({
      type: 'line',
      data: {
        labels: rows.map(({ day }) => shortDay(day)),
        datasets: [
          line('Playbooks in force', accent, ({ arms }) => arms?.playbook),
          line('All', second, ({ all }) => all),
          line('Control', control, ({ arms }) => arms?.control),
        ],
      },
      options: {
        interaction: { mode: 'index', intersect: false },
        scales: { x: NAMES, y: AMOUNTS },
        plugins: { legend: { align: 'end', labels: { usePointStyle: true, boxWidth: 7, boxHeight: 7 } } },
      },
    }),
  };
}

export function againstControl({ stats }: OverviewView): Figure {
  const control = { name: 'Control', ...stats.arms.control };
  const playbooks = stats.playbooks;
  const rows = [control, ...playbooks.slice(0, PLAYBOOKS_SHOWN)].filter(({ quality }) => quality);
  const clipped = (name: string): string =>
    name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;
  return {
    height: 270,
    table: [
      ['Playbook', 'Conversations', 'Quality'],
      ...[control, ...playbooks].map(({ name, outcomes, quality }) => [name, number(outcomes), estimated(quality)]),
    ],
    draw(palette) {
      const colours = rows.map((row) => (row === control ? palette.control : palette.accent));
      return {
        type: 'bar',
        data: {
          // A learned playbook is called "Archetype, category", which fits on two lines.
          labels: rows.map(({ name }) => name.split(', ', 2).map(clipped)),
          datasets: [
            {
              type: 'line',
              label: 'Mean',
              data: rows.map(({ quality }) => quality?.mean ?? null),
              showLine: false,
              pointRadius: 5,
              backgroundColor: colours,
              borderColor: colours,
            },
            {
              label: '95% interval',
              data: rows.map(({ quality }) => quality && [quality.low, quality.high]),
              backgroundColor: colours.map(faint),
              borderRadius: 5,
              borderSkipped: false,
              barThickness: 10,
            },
          ],
        },
        options: {
          indexAxis: 'y',
          scales: {
            x: { ...AMOUNTS, beginAtZero: false },
            y: { ...NAMES, ticks: { autoSkip: false, font: { size: 11, lineHeight: 1.05 } } },
          },
          plugins: NO_LEGEND,
        },
      };
    },
  };
}
