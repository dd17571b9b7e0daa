import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { tValue } from '../../src/features/learning/admin/stats.js';
import { best, groupBy, mean, sum } from '../../src/features/learning/math.js';
import type { WorldName } from '../../src/simulation/people.js';
import { percent } from '../../src/text/format.js';
import { markdownTable } from '../support/table.js';
import { runSmall, type SmallPlan, type SmallRun } from './regulars.js';
import { type Run, type RunPlan, run } from './runs.js';

const { values: flags, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: {
    'first-seed': { type: 'string', default: '1' },
    seeds: { type: 'string', default: '10' },
    whole: { type: 'boolean', default: false },
    // A folder that keeps each run, so that the benchmark can be stopped and taken up again.
    cache: { type: 'string' },
  },
});
const SEEDS = Array.from({ length: Number(flags.seeds) }, (_, n) => Number(flags['first-seed']) + n);

const finished = new Map<string, unknown>();

async function once<Result>(name: string, simulate: () => Promise<Result>): Promise<Result> {
  const file = flags.cache && join(flags.cache, `${name}.json`);
  if (file && existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));
  if (!finished.has(name)) {
    console.error(`Simulating ${name}`);
    finished.set(name, await simulate());
  }
  if (file) writeFileSync(file, JSON.stringify(finished.get(name)));
  return finished.get(name) as Result;
}

function runOnce(plan: RunPlan): Promise<Run> {
  const name = [plan.world, plan.span ?? plan.conversations, plan.learning ? 'on' : 'off', plan.seed].join('-');
  return once(name, () => run(plan));
}

async function smallRuns(world: SmallPlan['world'], visits: number, learning = true): Promise<SmallRun[]> {
  const results: SmallRun[] = [];
  for (const seed of SEEDS) {
    const name = [world, visits, learning ? 'on' : 'off', seed].join('-');
    results.push(await once(name, () => runSmall({ world, visits, learning, seed, whole: flags.whole })));
  }
  return results;
}

async function runs(
  world: WorldName,
  conversations: number,
  { seeds = SEEDS, ...changes }: Partial<RunPlan> & { seeds?: number[] } = {},
): Promise<Run[]> {
  const results: Run[] = [];
  for (const seed of seeds)
    results.push(await runOnce({ world, seed, conversations, learning: true, whole: flags.whole, ...changes }));
  return results;
}

function interval(values: number[], show: (value: number) => string): string {
  const centre = mean(values);
  if (values.length < 5) return show(centre);
  const error = Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1) / values.length);
  const reach = tValue(values.length - 1) * error;
  return `${show(centre)} (${show(centre - reach)} to ${show(centre + reach)})`;
}

const share = (values: number[]): string => interval(values, percent);
const figure = (values: number[], places = 1): string => interval(values, (value) => value.toFixed(places));

/** With Wilson's upper bound. */
function howMany(hits: boolean[]): string {
  const [count, total] = [hits.filter(Boolean).length, hits.length];
  const upper = (count + 1.92 + 1.96 * Math.sqrt((count * (total - count)) / total + 0.96)) / (total + 3.84);
  return `${count} of ${total} (at most ${percent(upper)})`;
}

type Span = [from: number, to: number];
type Field = 'rating' | 'ideal' | 'withinRules';
const over = ({ results }: Run, span: Span, field: Field = 'rating'): number =>
  mean(results.slice(...span).map((result) => result[field]));

/** For each seed, the share of the possible gain over learning off. */
function shares(on: Run[], off: number[], span: Span, ceiling: Field = 'ideal'): number[] {
  return on.map((one, seed) => (over(one, span) - off[seed]!) / (over(one, span, ceiling) - off[seed]!));
}

/** For each seed, the same people's mean rating with learning off. */
async function baseline(world: WorldName, span: Span): Promise<number[]> {
  return (await runs(world, 600, { learning: false, span })).map((one) => over(one, [0, span[1] - span[0]]));
}

/** The share of people who, by their fifth message, are matched to the archetype that is most their kind's. */
function matchedRightly({ results }: Run): number {
  const later = results.slice(150);
  const rightly = [...groupBy(later, ({ matchedByFifth }) => matchedByFifth)].flatMap(([archetype, group]) =>
    archetype ? best(groupBy(group, ({ voice }) => voice).values(), ({ length }) => length)! : [],
  );
  return rightly.length / later.length;
}

const LAST: Span = [400, 600];
const BEFORE_FLIP: Span = [200, 300];
const AFTER_FLIP: Span = [500, 600];
const MEASURES: Record<string, () => Promise<string[][]>> = {
  async fit() {
    const [on, off] = [await smallRuns('fit', 3), await smallRuns('fit', 3, false)];
    const turns = ({ conversations }: SmallRun): boolean[] =>
      conversations.slice(0, 90).flatMap(({ suited }) => suited);
    const kept = on.map((one, seed) =>
      mean(
        turns(one)
          .filter((_, turn) => turns(off[seed]!)[turn])
          .map(Number),
      ),
    );
    const all = (worlds: SmallRun[]): string => share(worlds.map((one) => mean(turns(one).map(Number))));
    return [
      ['30 regulars: the persona who fits answers, in the first 90 conversations', '', `${all(on)}; off ${all(off)}`],
      ['The same, of the questions that reach that persona with learning off', '85%', share(kept)],
    ];
  },
  async favourite() {
    const onFourthVisit = ({ conversations }: SmallRun): number =>
      mean(conversations.flatMap(({ visit, suited }) => (visit === 4 ? suited.map(Number) : [])));
    const on = (await smallRuns('favourite', 4)).map(onFourthVisit);
    const off = (await smallRuns('favourite', 4, false)).map(onFourthVisit);
    return [
      ['30 regulars: their favourite answers, on the fourth visit', 'twice off', `${share(on)}; off ${share(off)}`],
    ];
  },
  async alike() {
    const shown = (await smallRuns('alike', 5)).map((one) => one.shown);
    const kinds = ['archetypes', 'playbooks', 'insights'] as const;
    const counts = kinds.map((kind) => `${sum(shown.map((one) => one[kind]))} ${kind}`).join(', ');
    return [['30 regulars who ignore who answers: shown as learned', 'nothing', `${counts} in ${shown.length} worlds`]];
  },
  async plain() {
    const [on, off] = [await runs('plain', 600), await baseline('plain', LAST)];
    const ratings = on.map((one) => over(one, LAST));
    return [
      ['Mean rating in the last 200 of 600', '', `${figure(ratings, 2)}; off ${figure(off, 2)}`],
      ['Gain over learning off', '15%', share(ratings.map((rating, seed) => rating / off[seed]! - 1))],
      ['Share of the possible gain', '70%', share(shares(on, off, LAST))],
      ['The same, if rules still outrank preferences', '', share(shares(on, off, LAST, 'withinRules'))],
      ['Of three kinds in one channel, those with their own playbook', '3', figure(on.map((one) => one.kindsServed))],
      ['Worlds with a playbook promoted', '', `${on.filter((one) => one.promoted).length} of ${on.length}`],
    ];
  },
  async sparse() {
    const [on, off] = [await runs('sparse', 600), await baseline('plain', LAST)];
    return [
      ['Share of the possible gain, one in five rated', '40%', share(shares(on, off, LAST))],
      ['Learned records for each conversation analysed (KB)', 'about 2', figure(on.map((one) => one.bytesEach / 1024))],
    ];
  },
  async flip() {
    const [on, before] = [await runs('flip', 600), await baseline('flip', BEFORE_FLIP)];
    const after = await baseline('flip', AFTER_FLIP);
    return [
      ['Share of the possible gain in the 100 before a flip', '', share(shares(on, before, BEFORE_FLIP))],
      ['The same, 200 to 300 conversations after it', 'as before', share(shares(on, after, AFTER_FLIP))],
    ];
  },
  async crowd() {
    const on = await runs('crowd', 300);
    return [
      ['Ten kinds: archetypes after 150 conversations', '10', figure(on.map((one) => one.archetypesAt150))],
      ['Ten kinds: matched rightly by the fifth message', '80%', share(on.map(matchedRightly))],
      ['Ten kinds: learned playbooks after 300', '20', figure(on.map((one) => one.learnedPlaybooks))],
    ];
  },
  async indifferent() {
    const on = await runs('indifferent', 300, { seeds: [...SEEDS, ...SEEDS.map((seed) => seed + 1000)] });
    return [['Promoted in 300 conversations that ignore who spoke', '1 in 20', howMany(on.map((one) => one.promoted))]];
  },
  async dishonest() {
    const on = await runs('dishonest', 300);
    return [
      ['Promoted in 300 conversations, half by one dishonest rater', 'none', howMany(on.map((one) => one.promoted))],
    ];
  },
};

if (flags.cache) mkdirSync(flags.cache, { recursive: true });
const rows = [['Simulated', 'Target', 'Result (95% interval)']];
for (const name of wanted.length > 0 ? wanted : Object.keys(MEASURES)) {
  const measure = MEASURES[name];
  if (!measure) throw new Error(`There is no measure "${name}". They are: ${Object.keys(MEASURES).join(', ')}.`);
  rows.push(...(await measure()));
}
console.log(markdownTable(rows));
