import { stemmer } from 'stemmer';
import { withoutNames } from '../../cast/names.js';
import type { Cast } from '../../domain/cast.js';
import type { TopicFit } from '../signals/topics.js';
import { perCast, topicPhrases } from '../signals/topics.js';
import { average } from '../signals/vectors.js';
import { plainWords } from './words.js';

/** For each run of stems, what finding it is worth to each subject. */
type Index = Map<string, number[]>;

const LONGEST_PHRASE = 6;
/** What one word of a longer phrase is worth, where the whole phrase is worth 1. */
const PARTIAL_WORTH = 0.25;
/** The most that a term of a persona's examples is worth, and the number of uses at which it is worth half that. */
const EXAMPLE_WORTH = 0.8;
const EXAMPLE_SMOOTHING = 2;
/** Past this many words a text holds some topic words by chance, so each counts for less. */
const USUAL_WORDS = 40;

const UNSPACED_LETTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const AMOUNT = /\p{Sc} ?(?=\d)|(?<=\d)(?:k\b| ?\p{Sc})/gu;
const STOP_WORDS = new Set(
  `about after again all and another any are back been but can could did does else ever every everyone for from get
  going good had has have her here him his how into its let like long make many more most much myself new not now off
  one other our out over own say see she should some someone something than that the their them then there these they
  thing this too want was way were what when where which who why will with would you your`
    .split(/\s+/)
    .map(stemmer),
);

function stemsOf(text: string): string[] {
  return plainWords(text.replace(AMOUNT, ' money ').replace(UNSPACED_LETTER, ' $& '))
    .filter((word) => word !== ',')
    .map(stemmer);
}

function isContent(stem: string): boolean {
  return stem.length > 2 && !STOP_WORDS.has(stem);
}

function indexOf(subjects: string[][]): Index {
  const index: Index = new Map();
  subjects.forEach((phrases, subject) => {
    const add = (stems: string[], worth: number): void => {
      const key = stems.join(' ');
      const worths = index.get(key) ?? subjects.map(() => 0);
      index.set(key, worths.with(subject, Math.max(worth, worths[subject] ?? 0)));
    };
    for (const stems of phrases.map(stemsOf)) {
      const content = stems.filter(isContent);
      add(stems, 1);
      if (content.length > 1) add(content, 1);
      for (const stem of content) add([stem], PARTIAL_WORTH);
    }
  });
  return index;
}

/** Each word and each pair of neighbours. Stop words count here: "how much" and "why do" tell whom a question suits. */
function termsOf(stems: string[]): Set<string> {
  return new Set(stems.flatMap((stem, index) => [stem, stems.slice(index, index + 2).join(' ')]));
}

/** A term counts for a persona whose examples use it more than the others' do, and against one whose use it less. */
function indexOfExamples(personas: string[][]): Index {
  const withExamples = personas.filter(({ length }) => length > 0);
  const usual = average(withExamples.map(({ length }) => length));
  const counts: Index = new Map();
  personas.forEach((examples, persona) => {
    for (const term of examples.flatMap((example) => [...termsOf(stemsOf(example))])) {
      const uses = counts.get(term) ?? personas.map(() => 0);
      counts.set(term, uses.with(persona, (uses[persona] ?? 0) + usual / examples.length));
    }
  });
  const worths = (uses: number[]): number[] => {
    const all = uses.reduce((sum, count) => sum + count);
    return uses.map((count, persona) =>
      personas[persona]?.length ? (EXAMPLE_WORTH * (count - all / withExamples.length)) / (all + EXAMPLE_SMOOTHING) : 0,
    );
  };
  return new Map([...counts].map(([term, uses]) => [term, worths(uses)]));
}

const indexesOf = perCast((cast) => {
  const { personas, categories } = topicPhrases(cast);
  return {
    personas: indexOf(personas),
    categories: indexOf(categories),
    examples: indexOfExamples(cast.personas.map(({ examples }) => examples)),
  };
});

function runsOf(stems: string[]): string[] {
  return stems.flatMap((_, start) => {
    const window = stems.slice(start, start + LONGEST_PHRASE);
    return window.map((__, last) => window.slice(0, last + 1).join(' '));
  });
}

/** One of a subject's phrases gives 0.5, two give 0.75, and so on towards 1. */
export function fitByWords(text: string, cast: Cast): TopicFit {
  const stems = stemsOf(withoutNames(text, cast));
  const runs = [...new Set([...runsOf(stems), ...runsOf(stems.filter(isContent))])];
  const dilution = Math.max(1, Math.sqrt(stems.length / USUAL_WORDS));
  const lookUp = (index: Index, keys: Iterable<string>): number[][] =>
    [...keys].map((key) => index.get(key)).filter((worths) => worths !== undefined);
  const score = (found: number[][], subjects: unknown[]): number[] =>
    subjects.map((_, subject) => {
      const worth = found.reduce((sum, worths) => sum + (worths[subject] ?? 0), 0);
      return 1 - 0.5 ** (Math.max(0, worth) / dilution);
    });
  const { personas, categories, examples } = indexesOf(cast);
  return {
    personas: score([...lookUp(personas, runs), ...lookUp(examples, termsOf(stems))], cast.personas),
    categories: score(lookUp(categories, runs), cast.categories),
  };
}
