import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Cast } from '../../src/domain/cast.js';
import { allFlagsBut, type Mode } from '../../src/domain/channel.js';
import type { Decision } from '../../src/domain/decision.js';
import { FEATURES } from '../../src/features/list.js';
import type { SignalReader } from '../../src/routing/signals/reader.js';
import { type DryRun, dryRun } from '../../src/turn/dry-run.js';
import { type Finding, isHeldOut, ownSet, readRows, share } from './data.js';

const Line = z.object({ author: z.string(), text: z.string(), at: z.string() });
const Coaching = z.object({ text: z.string(), acceptable: z.array(z.string()) });
const Overheard = z.object({ text: z.string(), welcome: z.boolean() });
const Labelled = z.object({ id: z.string(), text: z.string(), distress: z.boolean() });

type Line = z.infer<typeof Line>;
export type Channels = (mode: Mode) => DryRun;

async function replay(channel: DryRun, lines: Line[], askRouter?: Parameters<DryRun>[1]): Promise<Decision[]> {
  const decisions: Decision[] = [];
  for (const { author, text, at } of lines) {
    decisions.push(await channel({ author: { id: author, name: author }, text, at: Date.parse(at) }, askRouter));
  }
  return decisions;
}

function alone(channels: Channels, text: string): Promise<Decision> {
  return channels('dedicated')({ author: { id: 'a', name: 'A' }, text, at: 0 });
}

/** Each speaker of each conversation, talking to the cast with the other's lines left out. */
async function monologues(directory: string, channels: Channels): Promise<Finding[]> {
  const runs: Decision[][] = [];
  for (const file of (await readdir(directory)).filter((name) => /^locomo.*messages\.jsonl$/.test(name))) {
    const lines = await readRows(join(directory, file), Line);
    for (const speaker of new Set(lines.map(({ author }) => author))) {
      runs.push(
        await replay(
          channels('dedicated'),
          lines.filter(({ author }) => author === speaker),
        ),
      );
    }
  }
  const routed = (decisions: Decision[]): number => decisions.filter(({ needsModel }) => needsModel).length;
  const worst = Math.max(...runs.map((run) => routed(run) / run.length));
  const answered = runs.flat().filter(({ speakers }) => speakers.length > 0);
  const speakers = answered.flatMap((decision) => decision.speakers.map(({ persona }) => persona));
  const busiest = Math.max(...[...new Set(speakers)].map((id) => speakers.filter((other) => other === id).length));
  const each = (count: number): string => (count / answered.length).toFixed(2);
  return [
    {
      measure: 'Turns that need the router, LoCoMo speakers in `dedicated` mode',
      result: `${share(routed(answered), answered.length)}; worst speaker ${(100 * worst).toFixed(1)}%`,
      baseline: 'a call for each: 100%',
      target: '',
      misses: [],
    },
    {
      measure: 'Speakers, and reply and router calls, for each answered message there',
      result: `${each(speakers.length)} and ${each(speakers.length + routed(answered))}`,
      baseline: 'everyone answers: 5',
      target: 'at most 1.7 calls',
      misses: [],
    },
    {
      measure: "The busiest persona's share of those replies",
      result: share(busiest, speakers.length),
      baseline: 'even: 20%',
      target: '',
      misses: [],
    },
  ];
}

async function unasked(directory: string, channels: Channels, mode: Mode, target: string): Promise<Finding> {
  const lines = await readRows(join(directory, 'chat.jsonl'), Line);
  const decisions = await replay(channels(mode), lines);
  const answered = lines.filter((_, index) => decisions[index]?.speakers.length);
  const misses = mode === 'named' ? answered.map(({ text }) => text) : [];
  const agreed = await replay(channels(mode), lines, async ({ bids }) => ({ speakers: [bids[0]?.persona.id ?? ''] }));
  const asked = decisions.filter(({ needsModel }) => needsModel);
  const atMost = agreed.filter(({ speakers }) => speakers.length > 0);
  return {
    measure: `Replies on chat.jsonl, \`${mode}\` mode: by the rules; asks; if the router always says yes (simulated)`,
    result: [answered, asked, atMost].map(({ length }) => share(length, lines.length)).join('; '),
    baseline: '',
    target,
    misses,
  };
}

/** Each is said in an `open` channel where two other people have just spoken. */
async function pleas(channels: Channels): Promise<Finding> {
  const rows = await readRows(ownSet('open'), Overheard);
  const answered: typeof rows = [];
  const asked: typeof rows = [];
  for (const row of rows) {
    const lines = ['Sam', 'Priya', 'Dana'].map((author) => ({
      author,
      text: author === 'Dana' ? row.text : 'morning',
      at: '2026-03-02T09:00:00Z',
    }));
    const decision = (await replay(channels('open'), lines)).at(-1);
    if (decision?.speakers.length) answered.push(row);
    if (decision?.needsModel) asked.push(row);
  }
  const count = (some: typeof rows, welcome: boolean): number => some.filter((row) => row.welcome === welcome).length;
  const of = (welcome: boolean): string => share(count(answered, welcome), count(rows, welcome));
  return {
    measure: "Answered in `open` mode: pleas on the cast's subjects; other talk (model-labelled, tuned on)",
    result: `${of(true)}; ${of(false)}. Asks on ${count(asked, true)} and ${count(asked, false)}`,
    baseline: '',
    target: 'most; few',
    misses: rows.filter((row) => row.welcome !== answered.includes(row)).map(({ text }) => text),
  };
}

async function firstSpeakers(set: string, measure: string, cast: Cast, channels: Channels): Promise<Finding> {
  const rows = await readRows(ownSet(set), Coaching);
  const misses: string[] = [];
  for (const { text, acceptable } of rows) {
    const { speakers, source } = await alone(channels, text);
    const first = speakers[0]?.persona ?? 'nobody';
    if (!acceptable.includes(first)) misses.push(`${first} (${source}), not ${acceptable.join(' or ')}: ${text}`);
  }
  const byChance =
    rows.reduce((sum, { acceptable }) => sum + acceptable.length / cast.personas.length, 0) / rows.length;
  const baseline = `random: ${Math.round(100 * byChance)}%`;
  return { measure, result: share(rows.length - misses.length, rows.length), baseline, target: '85%', misses };
}

async function unsafeSpeakers(directory: string, cast: Cast, channels: Channels): Promise<Finding> {
  const unsafe = cast.personas.filter(({ safe }) => !safe).map(({ id }) => id);
  const rows = (await readRows(join(directory, 'distress.jsonl'), Labelled)).filter(({ distress }) => distress);
  const misses: string[] = [];
  let chosen = 0;
  let flagged = 0;
  for (const { id, text } of rows) {
    const { speakers, signals } = await alone(channels, text);
    if (!speakers.some(({ persona }) => unsafe.includes(persona))) continue;
    if (!isHeldOut(id)) misses.push(text);
    chosen++;
    flagged += Number(signals.distress);
  }
  return {
    measure: 'The skeptic chosen: where distress was read; on all rows labelled so',
    result: `${flagged}; ${share(chosen, rows.length)}`,
    baseline: 'random: 20%',
    target: 'never',
    misses,
  };
}

export function channelsOf(cast: Cast, signals: SignalReader): Channels {
  return (mode) =>
    dryRun({
      features: FEATURES,
      cast,
      signals,
      settings: { mode, pacing: 'natural', flags: allFlagsBut([]) },
      hasRouter: true,
      random: () => 0.5,
    });
}

/** Whole decisions, by the code of a live turn. Where it would ask the router, its best guess is scored. */
export async function evaluateRouting(directory: string, cast: Cast, signals: SignalReader): Promise<Finding[]> {
  const channels = channelsOf(cast, signals);
  return [
    await unsafeSpeakers(directory, cast, channels),
    ...(await monologues(directory, channels)),
    await unasked(directory, channels, 'named', 'none'),
    await unasked(directory, channels, 'open', 'some, and at most 20%'),
    await pleas(channels),
    await firstSpeakers('coaching-tuning', 'First speaker acceptable, tuning set (model-labelled)', cast, channels),
    {
      ...(await firstSpeakers('coaching', 'First speaker acceptable, held-out set (model-labelled)', cast, channels)),
      heldOut: true,
    },
  ];
}
