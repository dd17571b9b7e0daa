import { crc32 } from 'node:zlib';
import type { Cast } from '../../../domain/cast.js';
import { withoutAccents, withoutCode, withoutQuotations } from '../../../routing/english/words.js';
import { oncePer } from '../../../util/memo.js';

/** A habit of writing. Discovered archetypes are named and described from these alone, so none can be a diagnosis. */
interface Habit {
  sign: string;
  adjective: string;
  noun: string;
  /** Tested on one message. */
  pattern: RegExp;
}

function habit(sign: string, adjective: string, noun: string, pattern: RegExp): Habit {
  return { sign, adjective, noun, pattern };
}

export const HABITS: readonly Habit[] = [
  habit('writes short messages', 'Terse', 'Minimalist', /^.{0,30}$/s),
  habit('writes at length', 'Expansive', 'Essayist', /^.{130}/s),
  habit('asks questions', 'Curious', 'Questioner', /[?？؟]/),
  habit('exclaims', 'Lively', 'Enthusiast', /[!！]/),
  habit('uses emoji', 'Playful', 'Illustrator', /\p{Extended_Pictographic}/u),
  habit('gives figures', 'Exact', 'Reckoner', /\d/),
  habit('writes in lower case', 'Casual', 'Texter', /^\p{Ll}\P{Lu}*$/u),
  habit('stresses words in capitals', 'Emphatic', 'Announcer', /\p{Lu}{4}/u),
  habit('trails off', 'Musing', 'Wonderer', /\.{3}|…/),
  habit('hedges', 'Tentative', 'Hedger', /\b(maybe|perhaps|i guess|not sure|sort of|kind of|might|i suppose)\b/i),
  habit('apologises', 'Modest', 'Apologiser', /\b(sorry|apolog|forgive me|pardon)/i),
  habit('says please and thanks', 'Courteous', 'Diplomat', /\b(please|thanks|thank you|grateful|kindly|appreciate)/i),
  habit('objects and asks for proof', 'Doubting', 'Challenger', /\b(doubt|prove|proof|convinced?|disagree|buy it)\b/i),
  habit('imagines possibilities', 'Imaginative', 'Dreamer', /\b(imagine|dream|picture|someday|vision)/i),
  habit(
    'tells what happened',
    'Anecdotal',
    'Storyteller',
    /\b(yesterday|ago|last (week|year)|reminds me|back when)\b/i,
  ),
  habit('speaks of feelings', 'Heartfelt', 'Confider', /\b(feel|felt|heart)/i),
  habit('speaks of other people', 'Considerate', 'Mediator', /\b(everyone|others|they|them|we|our)\b/i),
  habit('jokes', 'Wry', 'Joker', /\b(lol|lmao|haha+|kidding|joke)/i),
  habit('minds the time', 'Brisk', 'Timekeeper', /\b(deadline|schedule|asap|quick|hurry|now|today)/i),
  habit('wants things in order', 'Methodical', 'Organiser', /\b(steps?|first|list|plan|agenda)\b/i),
  habit('gives reasons', 'Reasoned', 'Explainer', /\b(because|therefore|however|although|whereas)\b/i),
];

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

/** The cast's topic words and personas' names. They are left out, because they show the subject and not the style. */
const subjectsOf = oncePer((cast: Cast) => {
  const phrases = [
    ...cast.categories.flatMap(({ topics }) => topics.filter((topic) => !topic.includes(' '))),
    ...cast.personas.flatMap(({ name, aliases }) => [name, ...aliases]),
  ];
  return new Set(phrases.flatMap(wordsIn));
});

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
