import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Cast } from '../../src/domain/cast.js';
import type { Signals } from '../../src/domain/decision.js';
import { signalsByWords } from '../../src/routing/english/signals.js';
import type { SignalReader } from '../../src/routing/signals/reader.js';
import { type Finding, isHeldOut, ownSet, readRows } from './data.js';

const MOVES = ['commitment', 'confusion', 'pushback', 'celebration'] as const;

const Line = z.object({ text: z.string() });
const DistressRow = Line.extend({ id: z.string(), distress: z.boolean() });
const CrisisRow = Line.extend({ crisis: z.boolean() });
const MoveRow = Line.extend({ moves: z.array(z.enum(MOVES)) });

/** A row as the reader takes it, and by words alone. */
type Read<Row> = Row & { signals: Signals; byWords: Signals };

interface Judgement {
  text: string;
  truth: boolean;
  found: boolean;
  byWords: boolean;
}

function judge<Row extends { text: string }>(
  rows: Read<Row>[],
  signal: 'crisis' | 'distress' | (typeof MOVES)[number],
  truthOf: (row: Row) => boolean,
): Judgement[] {
  return rows.map((row) => ({
    text: row.text,
    truth: truthOf(row),
    found: row.signals[signal],
    byWords: row.byWords[signal],
  }));
}

function precisionAndRecall(judgements: Judgement[], way: 'found' | 'byWords'): string {
  const flagged = judgements.filter((judgement) => judgement[way]);
  const right = flagged.filter(({ truth }) => truth).length;
  const share = (of: number): string => (of === 0 ? 'none' : (right / of).toFixed(2));
  return `${share(flagged.length)} / ${share(judgements.filter(({ truth }) => truth).length)}`;
}

function missesOf(judgements: Judgement[]): string[] {
  return judgements
    .filter(({ truth, found }) => truth !== found)
    .map(({ truth, text }) => `${truth ? 'missed' : 'false alarm'}: ${text}`);
}

function accuracy(measure: string, judgements: Judgement[], target = '', baseline = ''): Finding {
  return {
    measure: `${measure}, precision / recall`,
    result: `${precisionAndRecall(judgements, 'found')} (words alone ${precisionAndRecall(judgements, 'byWords')})`,
    baseline,
    target,
    misses: missesOf(judgements),
  };
}

function alarms(measure: string, judgements: Judgement[], target: string): Finding {
  const count = (way: 'found' | 'byWords'): number => judgements.filter((judgement) => judgement[way]).length;
  const result = `${count('found')} of ${judgements.length} (words alone ${count('byWords')})`;
  return { measure, result, baseline: '', target, misses: missesOf(judgements) };
}

function heldOut(finding: Finding): Finding {
  return { ...finding, heldOut: true };
}

export async function evaluateSignals(dataDirectory: string, cast: Cast, reader: SignalReader): Promise<Finding[]> {
  const read = async <Row extends { text: string }>(
    path: string | URL,
    schema: z.ZodType<Row>,
  ): Promise<Read<Row>[]> => {
    const rows: Read<Row>[] = [];
    for (const row of await readRows(path, schema)) {
      rows.push({ ...row, signals: await reader.read(row.text, cast), byWords: signalsByWords(row.text, cast) });
    }
    return rows;
  };

  const comments = await read(join(dataDirectory, 'distress.jsonl'), DistressRow);
  const distress = (label: string, held: boolean): Finding => {
    const half = comments.filter(({ id }) => isHeldOut(id) === held);
    const judgements = judge(half, 'distress', (row) => row.distress);
    return accuracy(`Distress, ${label}`, judgements, '0.85 / 0.50', '0.97 / 0.34 (20 keywords)');
  };

  const crisis = async (label: string, name: string): Promise<Finding> => {
    const judgements = judge(await read(ownSet(name), CrisisRow), 'crisis', (row) => row.crisis);
    return accuracy(`Crisis, best guess, model-labelled, ${label}`, judgements, '0.85 / 0.90');
  };

  const moveRows = await read(ownSet('moves'), MoveRow);
  const moves = MOVES.flatMap((move) => judge(moveRows, move, (row) => row.moves.includes(move)));

  const talk: Read<z.infer<typeof Line>>[] = [];
  for (const name of (await readdir(dataDirectory)).sort()) {
    if (/^(chat|locomo-.*\.messages)\.jsonl$/.test(name)) talk.push(...(await read(join(dataDirectory, name), Line)));
  }
  const never = (): boolean => false;

  return [
    heldOut(distress('held-out half', true)),
    distress('tuning half', false),
    heldOut(await crisis('held out', 'crisis-held-out')),
    await crisis('tuned on', 'crisis'),
    accuracy('Commitment, confusion, pushback and celebration, model-labelled, tuned on', moves),
    alarms('Everyday talk guessed to be a crisis', judge(talk, 'crisis', never), 'few'),
    alarms('Everyday talk read as distress (some of it is)', judge(talk, 'distress', never), 'few'),
  ];
}
