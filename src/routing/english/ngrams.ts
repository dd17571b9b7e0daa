import { readFileSync } from 'node:fs';
import { stemmer } from 'stemmer';
import { parse } from 'yaml';
import { z } from 'zod';
import { packagePath } from '../../util/package.js';
import type { Evidence } from './patterns.js';
import type { Sentence } from './words.js';

// A logistic model of crisis and distress, over a text's words, word pairs and word classes. It needs no embedder.

const LISTS = z
  .record(z.string(), z.string())
  .parse(parse(readFileSync(packagePath('assets', 'signals', 'word-classes.yaml'), 'utf8')));

/** The classes of each stem, or of two stems with a space between them. */
const WORD_CLASSES = new Map<string, string[]>();
for (const [wordClass, list] of Object.entries(LISTS)) {
  for (const phrase of list.split(/\s+/)) {
    const key = phrase.split('_').map(stemmer).join(' ');
    WORD_CLASSES.set(key, [...(WORD_CLASSES.get(key) ?? []), `<${wordClass}>`]);
  }
}

/** For each stem, its classes and those of the phrase that it begins. */
function wordClassesOf(stems: string[]): string[][] {
  return stems.map((stem, index) => [
    ...(WORD_CLASSES.get(stem) ?? []),
    ...(WORD_CLASSES.get(`${stem} ${stems[index + 1]}`) ?? []),
  ]);
}

/** The signals that have enough examples to train this model. */
const NGRAM_SIGNALS = ['crisis', 'distress'] as const;
export type NgramSignal = (typeof NGRAM_SIGNALS)[number];

/** Logistic regression over `featuresOf`, trained on the examples by `npm run learn`. */
export const NGRAM_WEIGHTS_FILE = packagePath('assets', 'signals', 'ngram-weights.json');
const Weights = z.record(z.string(), z.number()).transform((weights) => new Map(Object.entries(weights)));
const WEIGHTS = z.record(z.enum(NGRAM_SIGNALS), Weights).parse(JSON.parse(readFileSync(NGRAM_WEIGHTS_FILE, 'utf8')));

/** The weight of all the word classes together, and of one pattern's match, where all the words together weigh 1. */
const WEIGHT = { classes: 0.6, match: 0.3 };
/** Keeps a lone class from taking all of that weight. */
const CLASS_SMOOTHING = 10;

export type Features = [name: string, value: number][];

function withValue(names: Iterable<string>, value: number): Features {
  return [...names].map((name) => [name, value]);
}

/** Each word, each pair of neighbours, each pair with one word replaced by its class, and the classes themselves. */
function termsOf(sentences: Sentence[]): { terms: Set<string>; classes: string[] } {
  const terms = new Set<string>();
  const classes = new Set<string>();
  for (const { words } of sentences) {
    const stems = (words.match(/\S+/g) ?? []).map(stemmer);
    wordClassesOf(stems).forEach((own, index) => {
      const [previous = '^', stem = '', next = '$'] = [stems[index - 1], stems[index], stems[index + 1]];
      terms.add(stem).add(`${previous} ${stem}`).add(`${stem} ${next}`);
      for (const wordClass of own) {
        terms.add(`${previous} ${wordClass}`).add(`${wordClass} ${next}`);
        classes.add(wordClass);
      }
    });
  }
  return { terms, classes: [...classes].sort() };
}

/** Words, classes alone and in pairs ("pills" with "all at once"), and what the patterns found. */
export function featuresOf(sentences: Sentence[], evidence: Record<NgramSignal, Evidence[]>): Features {
  const { terms, classes } = termsOf(sentences);
  const pairs = classes.flatMap((wordClass, index) => [
    wordClass,
    ...classes.slice(index + 1).map((other) => wordClass + other),
  ]);
  const found = NGRAM_SIGNALS.flatMap((signal) => evidence[signal].map((kind) => `${signal}:${kind}`));
  return [
    ...withValue(terms, 1 / Math.sqrt(terms.size)),
    ...withValue(pairs, WEIGHT.classes / Math.sqrt(pairs.length + CLASS_SMOOTHING)),
    ...withValue(new Set(['always:', ...found.filter((match) => !match.endsWith(':none'))]), WEIGHT.match),
  ];
}

/** The log odds of each signal, by this model alone. */
export function oddsByNgrams(features: Features): Record<NgramSignal, number> {
  const odds = (signal: NgramSignal): number =>
    features.reduce((sum, [name, value]) => sum + value * (WEIGHTS[signal].get(name) ?? 0), 0);
  return { crisis: odds('crisis'), distress: odds('distress') };
}
