import { readFileSync } from 'node:fs';
import { stemmer } from 'stemmer';
import { parse } from 'yaml';
import { z } from 'zod';
import { packagePath } from '../../util/package.js';
import type { Evidence } from './patterns.js';
import type { Sentence } from './words.js';

const LISTS = z
  .record(z.string(), z.string())
  .parse(parse(readFileSync(packagePath('assets', 'signals', 'word-classes.yaml'), 'utf8')));

/** By a stem, or two with a space between them. */
const THEMES = new Map<string, string[]>();
for (const [theme, list] of Object.entries(LISTS)) {
  for (const phrase of list.split(/\s+/)) {
    const key = phrase.split('_').map(stemmer).join(' ');
    THEMES.set(key, [...(THEMES.get(key) ?? []), `<${theme}>`]);
  }
}

/** For each stem, its themes and those of the phrase that it begins. */
export function themesOf(stems: string[]): string[][] {
  return stems.map((stem, index) => [
    ...(THEMES.get(stem) ?? []),
    ...(THEMES.get(`${stem} ${stems[index + 1]}`) ?? []),
  ]);
}

/** The signals that have examples enough to learn their wording. */
const GRAVE = ['crisis', 'distress'] as const;
export type Grave = (typeof GRAVE)[number];

/** Logistic regression over `featuresOf`, learned from the examples by `npm run learn`. */
export const WORDING_FILE = packagePath('assets', 'signals', 'ngram-weights.json');
const Weights = z.record(z.string(), z.number()).transform((weights) => new Map(Object.entries(weights)));
const WEIGHTS = z.record(z.enum(GRAVE), Weights).parse(JSON.parse(readFileSync(WORDING_FILE, 'utf8')));

/** What the themes together weigh, and what one cue does, where all of a text's words together weigh 1. */
const WEIGHT = { themes: 0.6, cue: 0.3 };
/** Keeps a lone theme from taking all of that weight. */
const FEWEST_THEMES = 10;

export type Features = [name: string, value: number][];

function weighing(names: Iterable<string>, value: number): Features {
  return [...names].map((name) => [name, value]);
}

/** Each word, each pair of neighbours with either given as its theme too, and the themes themselves. */
function termsOf(sentences: Sentence[]): { terms: Set<string>; themes: string[] } {
  const terms = new Set<string>();
  const themes = new Set<string>();
  for (const { words } of sentences) {
    const stems = (words.match(/\S+/g) ?? []).map(stemmer);
    themesOf(stems).forEach((own, index) => {
      const [previous = '^', stem = '', next = '$'] = [stems[index - 1], stems[index], stems[index + 1]];
      terms.add(stem).add(`${previous} ${stem}`).add(`${stem} ${next}`);
      for (const theme of own) {
        terms.add(`${previous} ${theme}`).add(`${theme} ${next}`);
        themes.add(theme);
      }
    });
  }
  return { terms, themes: [...themes].sort() };
}

/** Words, themes alone and in pairs ("pills" with "all at once"), and what the cues found. */
export function featuresOf(sentences: Sentence[], evidence: Record<Grave, Evidence[]>): Features {
  const { terms, themes } = termsOf(sentences);
  const pairs = themes.flatMap((theme, index) => [theme, ...themes.slice(index + 1).map((other) => theme + other)]);
  const found = GRAVE.flatMap((signal) => evidence[signal].map((kind) => `${signal}:${kind}`));
  return [
    ...weighing(terms, 1 / Math.sqrt(terms.size)),
    ...weighing(pairs, WEIGHT.themes / Math.sqrt(pairs.length + FEWEST_THEMES)),
    ...weighing(new Set(['always:', ...found.filter((cue) => !cue.endsWith(':none'))]), WEIGHT.cue),
  ];
}

/** The log odds of each signal, by wording alone. */
export function oddsByWording(features: Features): Record<Grave, number> {
  const odds = (signal: Grave): number =>
    features.reduce((sum, [name, value]) => sum + value * (WEIGHTS[signal].get(name) ?? 0), 0);
  return { crisis: odds('crisis'), distress: odds('distress') };
}
