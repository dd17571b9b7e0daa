import { readFile } from 'node:fs/promises';
import { packagePath } from '../../util/package.js';

/** The signals that are learned from examples. Each has a file of its own. */
export const LEARNED = ['crisis', 'distress', 'commitment', 'confusion', 'pushback', 'celebration'] as const;
export type Learned = (typeof LEARNED)[number];

export interface Example {
  text: string;
  label: Learned | 'everyday';
}

async function readLines(...path: string[]): Promise<string[]> {
  const text = await readFile(packagePath('assets', 'signals', ...path), 'utf8');
  return text.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('#'));
}

export async function readExamples(): Promise<Example[]> {
  const files = [...LEARNED, 'everyday' as const].map(async (label) =>
    (await readLines('examples', `${label}.txt`)).map((text) => ({ text, label })),
  );
  return (await Promise.all(files)).flat();
}

/** A crisis implies distress whatever its words are, so it is no example for or against. */
export function teaches({ label }: Example, signal: Learned): boolean {
  return signal !== 'distress' || label !== 'crisis';
}

/** Pairs of texts that mean the same and share no word. */
export async function readParaphrases(): Promise<string[][]> {
  return (await readLines('paraphrases.txt')).map((line) => line.split(' | '));
}

export function bySignal<Value>(compute: (signal: Learned) => Value): Record<Learned, Value> {
  return Object.fromEntries(LEARNED.map((signal) => [signal, compute(signal)])) as Record<Learned, Value>;
}
