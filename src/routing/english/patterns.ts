import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { packagePath } from '../../util/package.js';
import { type Sentence, withoutAccents } from './words.js';

/**
 * What the patterns in assets/signals/patterns found, from strongest to weakest. `stated` settles a signal. The others
 * set how sure the classifiers have to be. `excused` is a match that was denied, a joke, an idiom or fiction.
 */
export type Evidence = 'stated' | 'suggested' | 'hinted' | 'none' | 'excused';

const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Arabic}]/u;
/** V8 stops optimising an expression of over 20,000 characters, which then runs twenty times slower. */
const LINES_PER_EXPRESSION = 8;

/** A denial just before a match. "Trying not to" and "no reason not to" are not denials. */
const DENIAL =
  /(?<! (?:try|trying|tried|hard|reason|reasons|why)) (?:not|never|no|no longer|without|stopped|less|nothing|ne|nao|nicht|non|не)(?: (?:be|been|being|feel|feeling|felt|get|have|had|having|that|too|at all|ever|even|a|any|more|going|want|plan|plans|planning|intention|about|of|to|think i am|think i would|saying i am|like i am|like i)){0,4}$/;
const DENIAL_REACH = 60;

function readYaml(name: string): unknown {
  return parse(readFileSync(packagePath('assets', 'signals', 'patterns', `${name}.yaml`), 'utf8'));
}

const TERMS = z.record(z.string(), z.string()).parse(readYaml('terms'));

function expand(pattern: string): string {
  return pattern.replace(/<([a-z]+)>/g, (_, name: string) => expand(z.string().parse(TERMS[name])));
}

function alternations(lines: string[]): string[] {
  return Array.from({ length: Math.ceil(lines.length / LINES_PER_EXPRESSION) }, (_, index) =>
    lines.slice(index * LINES_PER_EXPRESSION, (index + 1) * LINES_PER_EXPRESSION).join('|'),
  );
}

function compile(list: string): RegExp[] {
  const lines = withoutAccents(expand(list))
    .replace(/\((?!\?)/g, '(?:')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'));
  const spaced = alternations(lines.filter((line) => !UNSPACED_SCRIPT.test(line)));
  const unspaced = alternations(lines.filter((line) => UNSPACED_SCRIPT.test(line)));
  return [...spaced.map((source) => ` (?:${source})(?= )`), ...unspaced].map((source) => new RegExp(source, 'g'));
}

/**
 * Regular expressions, one a line, that match whole words of a `Sentence`: lower case, contractions spelled out,
 * no fillers or accents, and no punctuation but commas. `<name>` stands for an entry of terms.yaml. Every
 * repetition that spans words must be bounded, so that cost stays linear.
 */
const Patterns = z.string().default('').transform(compile);

const PatternFile = z.strictObject({
  /** States the signal, even beside a joke. */
  certain: Patterns,
  /** States the signal, unless the sentence is a joke. */
  likely: Patterns,
  /** Warning signs. One alone is ambiguous, but it lowers the classifiers' threshold most. */
  signs: Patterns,
  /** Often comes with the signal, but proves nothing. */
  hints: Patterns,
  /** Looks like the signal and is not. Removed before matching. */
  idioms: Patterns,
  /** Fiction, study or the distant past. Removed too. */
  remote: Patterns,
  jokes: Patterns,
  /** Anywhere in the message, overrules `remote` and `jokes`. */
  earnest: Patterns,
});
type PatternFile = z.infer<typeof PatternFile>;

function load(name: string): PatternFile {
  return PatternFile.parse(readYaml(name));
}

const PATTERN_FILES = {
  crisis: load('crisis'),
  distress: load('distress'),
  commitment: load('commitment'),
  confusion: load('confusion'),
  pushback: load('pushback'),
  celebration: load('celebration'),
  question: load('question'),
  advice: load('advice'),
};

function has(words: string, patterns: RegExp[]): boolean {
  return patterns.some((pattern) => words.search(pattern) >= 0);
}

function without(words: string, patterns: RegExp[]): string {
  return patterns.reduce((rest, pattern) => rest.replace(pattern, ' ~'), words);
}

function find(words: string, patterns: RegExp[]): 'affirmed' | 'denied' | undefined {
  let found: 'denied' | undefined;
  for (const pattern of patterns) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(words); match; match = pattern.exec(words)) {
      if (!DENIAL.test(words.slice(Math.max(0, match.index - DENIAL_REACH), match.index))) return 'affirmed';
      found = 'denied';
    }
  }
  return found;
}

function weigh(words: string, file: PatternFile, earnest: boolean): Evidence {
  const literal = without(words, file.idioms);
  const meant = earnest ? literal : without(literal, file.remote);
  const certain = find(meant, file.certain);
  if (certain === 'affirmed') return 'stated';
  if (!earnest && has(words, file.jokes)) return 'excused';
  const likely = find(meant, file.likely);
  if (likely === 'affirmed') return 'stated';
  if (certain || likely) return 'excused';
  const sign = find(meant, file.signs);
  if (sign === 'affirmed') return 'suggested';
  if (sign || meant !== words) return 'excused';
  return find(meant, file.hints) === 'affirmed' ? 'hinted' : 'none';
}

/** Anywhere in the message. Even the plainest words for a crisis are then worth a second opinion. */
export function soundsLikeJoke(sentences: Sentence[]): boolean {
  return sentences.some(({ words }) => has(words, PATTERN_FILES.crisis.jokes));
}

/** What the words of each sentence say about one signal. */
export function evidenceOf(signal: keyof typeof PATTERN_FILES, sentences: Sentence[]): Evidence[] {
  const file = PATTERN_FILES[signal];
  const earnest = sentences.some(({ words }) => has(words, file.earnest));
  return sentences.map(({ words }) => weigh(words, file, earnest));
}
