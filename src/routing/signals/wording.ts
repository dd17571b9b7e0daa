import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { packagePath } from '../../package.js';
import type { Evidence } from './cues.js';
import type { Sentence } from './sentences.js';

/** The signals that have examples enough to learn their wording. */
export const GRAVE = ['crisis', 'distress'] as const;
export type Grave = (typeof GRAVE)[number];

/** Logistic regression over `featuresOf`, learned from the examples by `npm run learn`. */
export const WORDING_FILE = packagePath('assets', 'signals', 'wording.json');
const Weights = z.record(z.string(), z.number()).transform((weights) => new Map(Object.entries(weights)));
const WEIGHTS = z.record(z.enum(GRAVE), Weights).parse(JSON.parse(readFileSync(WORDING_FILE, 'utf8')));

/** Cutting words short joins most of their forms, and costs less than stemming. */
const STEM_LETTERS = 6;
/** What a cue weighs, where all of a text's words together weigh 1. */
const CUE = 0.3;

export type Features = [name: string, value: number][];

/** Each word, each pair of neighbours, and what the cues found. */
export function featuresOf(sentences: Sentence[], evidence: Record<Grave, Evidence[]>): Features {
  const terms = new Set<string>();
  for (const { words } of sentences) {
    let previous = '^';
    for (const word of words.match(/\S+/g) ?? []) {
      const stem = word.slice(0, STEM_LETTERS);
      terms.add(stem).add(`${previous} ${stem}`);
      previous = stem;
    }
    terms.add(`${previous} $`);
  }
  const found = GRAVE.flatMap((signal) => evidence[signal].map((kind) => `${signal}:${kind}`));
  const cues = new Set(['always:', ...found.filter((cue) => !cue.endsWith(':none'))]);
  const each = 1 / Math.sqrt(terms.size);
  return [
    ...[...terms].map((term): Features[number] => [term, each]),
    ...[...cues].map((cue): Features[number] => [cue, CUE]),
  ];
}

/** The log odds of each signal, by wording alone. */
export function oddsByWording(features: Features): Record<Grave, number> {
  const odds = (signal: Grave): number =>
    features.reduce((sum, [name, value]) => sum + value * (WEIGHTS[signal].get(name) ?? 0), 0);
  return { crisis: odds('crisis'), distress: odds('distress') };
}
