import { crc32 } from 'node:zlib';
import type { Cast } from '../../../domain/cast.js';
import { withoutAccents, withoutCode, withoutQuotations } from '../../../routing/english/words.js';
import { HABITS, type Habit } from './habits.js';

/** Hashes of the words, pairs of words and habits in what one person wrote, each once. */
export type Writing = readonly number[];

const FEATURE_BYTES = 3;
const MOST = { features: 200, perMessage: 60, characters: 600 };

/** Scripts without spaces are read a character at a time. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}]+|\p{Extended_Pictographic}/gu;
/** A capital in mid-sentence marks a name. */
const NAME = /(?<=[\p{Ll},] )\p{Lu}\p{Ll}+|@\S+/gu;
/** People must not be grouped by their health, faith, origin, sex, age or politics. */
export const PROTECTED =
  /^(adhd|autis|bipolar|depress|ptsd|ocd|schizo|dyslex|anorex|bulimi|addict|alcoholi|diagnos|disorder|disab|wheelchair|deaf|blind|cancer|diabet|hiv|chronic|medicat|therap|psych|pregnan|gay|lesbian|bisexual|queer|trans(gender)?$|nonbinary|(wo)?m[ae]n$|(fe)?male|christian|catholic|muslim|islam|jew(s|ish)?$|hindu|sikh|buddh|atheis|church|mosque|synagog|pray|god$|allah|black$|white$|asian|latin[oax]|arab|african|immigra|refugee|teenage|elderly|democrat|republican|liberal|conservativ)/;

function hashOf(feature: string): number {
  return crc32(feature) % 2 ** (8 * FEATURE_BYTES);
}

export function habitFeature({ sign }: Habit): number {
  return hashOf(`:${sign}`);
}

export function wordsIn(text: string): string[] {
  return withoutAccents(text).toLowerCase().replace(/['’]/g, '').match(WORD) ?? [];
}

/** The start of what someone said in their own words. */
export function ownWords(text: string): string {
  return withoutQuotations(withoutCode(text.slice(0, 4 * MOST.characters)))
    .trim()
    .slice(0, MOST.characters);
}

const subjects = new WeakMap<Cast, Set<string>>();

/** What people talk about, and to whom, is not how they write. */
function subjectsOf(cast: Cast): Set<string> {
  const known = subjects.get(cast);
  if (known) return known;
  const phrases = [
    ...cast.categories.flatMap(({ topics }) => topics.filter((topic) => !topic.includes(' '))),
    ...cast.personas.flatMap(({ name, aliases }) => [name, ...aliases]),
  ];
  const words = new Set(phrases.flatMap(wordsIn));
  subjects.set(cast, words);
  return words;
}

export function withMessage(writing: Writing, message: string, cast: Cast): Writing {
  if (writing.length >= MOST.features) return writing;
  const text = ownWords(message);
  const skipped = subjectsOf(cast);
  const words = wordsIn(text.replace(NAME, ' ')).filter((word) => !skipped.has(word) && !PROTECTED.test(word));
  const pairs = words.slice(1).map((word, index) => `${words[index]} ${word}`);
  const habits = HABITS.filter(({ pattern }) => pattern.test(text)).map(habitFeature);
  const known = new Set(writing);
  const fresh = [...new Set([...habits, ...[...words, ...pairs].map(hashOf)])].filter((one) => !known.has(one));
  return [...writing, ...fresh.slice(0, MOST.perMessage)].slice(0, MOST.features);
}

export function packWriting(writing: Writing): string {
  const bytes = Buffer.alloc(FEATURE_BYTES * writing.length);
  for (const [index, feature] of writing.entries()) bytes.writeUIntBE(feature, FEATURE_BYTES * index, FEATURE_BYTES);
  return bytes.toString('base64');
}

export function unpackWriting(packed: string): Writing {
  const bytes = Buffer.from(packed, 'base64');
  const writing: number[] = [];
  for (let at = 0; at + FEATURE_BYTES <= bytes.length; at += FEATURE_BYTES) {
    writing.push(bytes.readUIntBE(at, FEATURE_BYTES));
  }
  return writing;
}
