import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import colours from 'picocolors';
import { z } from 'zod';
import { withoutControls } from '../../adapters/terminal/screens.js';
import { openSimulation, type SimulationOptions } from '../app/simulation.js';
import { UsageError } from '../domain/errors.js';
import { LOCAL_SPACE } from '../domain/place.js';
import { describeOrder, describeStatus, type PlaybookRow, playbookRows } from '../features/learning/admin/describe.js';
import { mean, rounded } from '../features/learning/math.js';
import { ratingChart } from '../simulation/chart.js';
import { type Scenario, type SimulatedConversation, simulateConversations } from '../simulation/conversations.js';
import { WORLDS, type WorldName } from '../simulation/people.js';
import { progressBar } from './shared/output.js';

const PLAYBOOKS_SHOWN = 6;

function wholeNumber(flag: string, min: number, max: number) {
  const expected = `${flag} must be a whole number from ${min} to ${max}.`;
  return z.string().regex(/^\d+$/, expected).transform(Number).pipe(z.number().min(min, expected).max(max, expected));
}

const Options = z.object({
  world: z.enum(Object.keys(WORLDS) as WorldName[], `--world must be one of ${Object.keys(WORLDS).join(', ')}.`),
  conversations: wholeNumber('--conversations', 3, 10_000),
  seed: wholeNumber('--seed', 0, 2 ** 31 - 1),
  cast: z.string().optional(),
  keep: z.string().optional(),
  json: z.boolean().default(false),
  dashboard: z.boolean().default(false),
});

interface Run {
  results: SimulatedConversation[];
  playbooks: PlaybookRow[];
}

async function run(options: SimulationOptions & Scenario): Promise<Run> {
  const task = `Simulating with learning ${options.learning ? 'on' : 'off'}`;
  const progress = progressBar();
  const simulation = await openSimulation(options);
  try {
    const done: SimulatedConversation[] = [];
    for await (const result of simulateConversations(simulation, options))
      progress(task, done.push(result), options.conversations);
    const { core } = simulation;
    return {
      results: done,
      playbooks: await playbookRows({ core, space: LOCAL_SPACE, cast: core.casts.original(null) }),
    };
  } finally {
    await simulation.close();
  }
}

async function requireEmpty(folder: string): Promise<void> {
  if ((await readdir(folder).catch(() => [])).length === 0) return;
  throw new UsageError(`${folder} is not empty. Give --keep a new or empty folder, so that nothing real is mixed in.`);
}

/** Mean ratings over the last third. */
function meansOf(on: Run, off: Run): { last: number; learning: number; off: number; ideal: number } {
  const last = Math.floor(on.results.length / 3);
  const over = ({ results: all }: Run, field: 'rating' | 'ideal'): number =>
    rounded(mean(all.slice(-last).map((result) => result[field])));
  return { last, learning: over(on, 'rating'), off: over(off, 'rating'), ideal: over(on, 'ideal') };
}

function describe(row: PlaybookRow): string {
  return withoutControls(`  ${row.name}: ${describeOrder(row)}; ${row.steps[0]?.tone} (${describeStatus(row)})`);
}

function report(title: string, on: Run, off: Run): string {
  const means = meansOf(on, off);
  const curves = [
    { mark: colours.green('●'), ratings: on.results.map(({ rating }) => rating) },
    { mark: colours.yellow('○'), ratings: off.results.map(({ rating }) => rating) },
    { mark: colours.dim('·'), ratings: on.results.map(({ ideal }) => ideal) },
  ];
  const [learning, without, ideal] = curves.map(({ mark }) => mark);
  const learned = on.playbooks.filter(({ origin, uses }) => origin === 'learned' && uses > 0);
  const shown = learned.sort((a, b) => b.uses - a.uses).slice(0, PLAYBOOKS_SHOWN);
  return [
    colours.bold(title),
    'The people and their ratings are simulated. Replies are placeholders: no model was called.',
    '',
    ...ratingChart(curves),
    '',
    `Mean simulated rating in the last ${means.last} conversations:`,
    `  ${learning} ${means.learning.toFixed(2)} with learning`,
    `  ${without} ${means.off.toFixed(2)} with learning off`,
    `  ${ideal} ${means.ideal.toFixed(2)} if every reply had suited the hidden preferences`,
    ...(shown.length > 0 ? ['', 'The most used learned playbooks:', ...shown.map(describe)] : []),
  ].join('\n');
}

export async function simulate(given: unknown): Promise<void> {
  const parsed = Options.safeParse(given);
  if (!parsed.success) throw new UsageError(parsed.error.issues.map(({ message }) => message).join('\n'));
  const { world, keep, json, dashboard, ...rest } = parsed.data;
  if (keep) await requireEmpty(keep);
  const scratch = await mkdtemp(join(tmpdir(), 'coterie-simulation-'));
  try {
    const scenario = { ...rest, world: WORLDS[world] };
    const folder = keep ?? join(scratch, 'on');
    const on = await run({ ...scenario, folder, learning: true });
    const off = await run({ ...scenario, folder: join(scratch, 'off'), learning: false });
    const { seed, conversations } = rest;
    if (json) console.log(JSON.stringify({ simulated: true, world, seed, conversations, ...meansOf(on, off) }));
    else console.log(report(`Simulated: ${WORLDS[world].about} (seed ${seed})`, on, off));
    if (keep) console.error(`The simulated store is in ${keep}. Set COTERIE_DATA_DIR to it to look inside.`);
    if (dashboard) await (await import('./web.js')).showSimulated(folder, rest.cast);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
