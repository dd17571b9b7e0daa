import { readFile } from 'node:fs/promises';
import { packagePath } from '../../util/package.js';

/** The signals that are trained on examples. Each has a file in assets/signals/examples. */
export const TRAINED_SIGNALS = ['crisis', 'distress', 'commitment', 'confusion', 'pushback', 'celebration'] as const;
export type TrainedSignal = (typeof TRAINED_SIGNALS)[number];

export interface Example {
  text: string;
  label: TrainedSignal | 'everyday';
}

async function readLines(...path: string[]): Promise<string[]> {
  const text = await readFile(packagePath('assets', 'signals', ...path), 'utf8');
  return text.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('#'));
}

export async function readExamples(): Promise<Example[]> {
  const files = [...TRAINED_SIGNALS, 'everyday' as const].map(async (label) =>
    (await readLines('examples', `${label}.txt`)).map((text) => ({ text, label })),
  );
  return (await Promise.all(files)).flat();
}

/** A crisis implies distress whatever its words are, so training for distress leaves those examples out. */
export function isExampleFor({ label }: Example, signal: TrainedSignal): boolean {
  return signal !== 'distress' || label !== 'crisis';
}

/** Pairs of texts that mean the same and share no word. */
export async function readParaphrases(): Promise<string[][]> {
  return (await readLines('paraphrases.txt')).map((line) => line.split(' | '));
}

export function bySignal<Value>(compute: (signal: TrainedSignal) => Value): Record<TrainedSignal, Value> {
  return Object.fromEntries(TRAINED_SIGNALS.map((signal) => [signal, compute(signal)])) as Record<TrainedSignal, Value>;
}
