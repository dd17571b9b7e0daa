// npm run faults -- [--short] [--platform NAME] [--backend NAME] [--seed N] [--set NAME=VALUE] [--log FILE]

import { appendFileSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import { SECOND } from '../../src/domain/time.js';
import build from '../../test/support/build.js';
import { BACKENDS, type BackendName } from '../support/backends.js';
import { markdownTable } from '../support/table.js';
import type { LoadReport, Stall } from './load.js';
import { runLoad } from './load.js';
import { PLATFORMS, type PlatformName } from './platforms.js';
import { type Report as FaultReport, runFaults } from './run.js';

const RECOVERY_TARGET = 30 * SECOND;
const SHORT = { questions: 120, channels: 16, seconds: 15 };

function positive(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(value);
}

const platforms = Object.keys(PLATFORMS);
const options = new Command('npm run faults --')
  .addOption(new Option('--platform <names...>').choices(platforms).default(platforms))
  .addOption(new Option('--backend <names...>').choices(BACKENDS).default(BACKENDS))
  .addOption(new Option('--short', 'fewer questions, and no run under load').implies(SHORT))
  .option('--seed <number>', 'picks the questions, and the order and times of the faults', positive, 1)
  .option('--questions <number>', 'in each run', positive, 1000)
  .option('--channels <number>', 'in each run', positive, 100)
  .option('--seconds <number>', 'over which the questions are asked', positive, 60)
  .option('--set <NAME=VALUE...>', 'settings for the bot', [])
  .option('--log <file>', "adds the faults and the bot's logs to a file")
  .parse()
  .opts();

function recovery({ recoveriesMs }: Report): string {
  const longest = Math.max(0, ...recoveriesMs);
  return `${(longest / SECOND).toFixed(1)} s${longest > RECOVERY_TARGET ? ': **missed**' : ''}`;
}

type Report = FaultReport & { load?: LoadReport };

function failed({ lost, doubled, outOfOrder, crashes, recoveriesMs, load }: Report): boolean {
  const late = recoveriesMs.filter((ms) => ms > RECOVERY_TARGET);
  const stalled = [load?.backlog, load?.download, load?.erasure].filter((stall) => stall?.missed);
  return [lost, doubled, outOfOrder, crashes, late, stalled, load?.alerts ?? []].some(({ length }) => length > 0);
}

function stall(found: Stall | undefined): string {
  return found ? `${found.missed} of ${found.commands}; slowest ${(found.slowestMs / SECOND).toFixed(1)} s` : '';
}

function print(reports: Map<string, Report>): void {
  const all = [...reports.values()];
  const row = (name: string, cell: (report: Report) => string | number): (string | number)[] => [
    name,
    ...all.map(cell),
  ];
  const faults = [...new Set(all.flatMap(({ hits }) => Object.keys(hits)))].sort();
  const underLoad = [
    row('Commands not acknowledged in 3 s, under a backlog of 3,000', ({ load }) => stall(load?.backlog)),
    row('The same, during a download of 50,000 messages', ({ load }) => stall(load?.download)),
    row('The same, during their erasure', ({ load }) => stall(load?.erasure)),
    row('Alerts under that load', ({ load }) => load?.alerts.join(' ') || 0),
  ];
  const table = markdownTable([
    [`${options.questions} questions, ${options.channels} channels, seed ${options.seed}`, ...reports.keys()],
    row('**Lost**', ({ lost }) => lost.length),
    row('**Doubled**', ({ doubled }) => doubled.length),
    row('**Out of order**', ({ outOfOrder }) => outOfOrder.length),
    row('Processes that crashed', ({ crashes }) => crashes.length),
    row('Posts that grew by edits', ({ grown }) => grown),
    row('Turns cut off by kill -9', ({ recoveriesMs }) => recoveriesMs.length),
    row('Of those, with a streamed answer', ({ streamsCut }) => streamsCut),
    row('Longest from the kill to their answer (target 30 s)', recovery),
    ...(options.short ? [] : underLoad),
    ...faults.map((fault) => row(fault, ({ hits }) => hits[fault] ?? 0)),
  ]);
  console.log(table);
  for (const lastWords of all.flatMap(({ crashes }) => crashes)) console.error(`\nA process crashed:\n${lastWords}`);
}

build();

const { seed, questions, channels, seconds } = options;
const env = Object.fromEntries(options.set.map((setting: string) => setting.split(/=(.*)/s)));
const log = options.log && ((line: string) => appendFileSync(options.log, `${line}\n`));
const reports = new Map<string, Report>();
for (const platform of options.platform as PlatformName[]) {
  for (const backend of options.backend as BackendName[]) {
    const name = `${platform}, ${backend}`;
    console.error(`Running ${name}…`);
    const faults = await runFaults({ platform, backend, seed, questions, channels, seconds, env, log });
    reports.set(name, { ...faults, load: options.short ? undefined : await runLoad(platform, backend, env) });
  }
}
print(reports);
process.exitCode = [...reports.values()].some(failed) ? 1 : 0;
