import { isEnglishWord } from '../address/words/dictionary.js';

/** The words that a slip of the finger must not hide. */
const VITAL = `suicide suicidal myself overdose overdosed kill killing alive anymore dying death dead die live living
  exist want life pills tablets tonight cutting hurt harm rape raped abuse abused strangled swallowed goodbye burden
  disappear depressed anxious scared`.split(/\s+/);

/** What people put in place of a letter, to get past a filter. */
const DISGUISES: Record<string, string> = { a: '4@*', e: '3*', i: '1!*', o: '0*', s: '5$', u: 'v*' };
/** Shorter words have too many innocent neighbours, in English or in another language. */
const LETTERS = { forSlips: 4, forWrongVowels: 6 };

const SHORTHAND = {
  about: 'abt',
  because: 'bc cuz coz',
  really: 'rly rlly realy',
  you: 'u',
  please: 'pls plz',
  tonight: 'tonite 2nite 2night',
  tomorrow: 'tmrw tmr',
  everyone: 'every1',
  'no one': 'noone no1',
  'going to': 'gonna gona finna boutta',
  'want to': 'wanna wana',
  'i do not know': 'idk',
  'i do not care': 'idc',
  'do not': 'dnt',
  kill: 'kil',
  overdose: 'overdoes',
  suicide: 'suiside sewerslide',
  suicidal: 'suicidle suisidal',
};

function disguised(word: string): string[] {
  return [...word].reduce<string[]>(
    (heads, letter) => heads.flatMap((head) => [letter, ...(DISGUISES[letter] ?? '')].map((sign) => head + sign)),
    [''],
  );
}

/** With a letter after the first left out, doubled, swapped with the next, or turned into another vowel. */
function mistyped(word: string): string[] {
  if (word.length < LETTERS.forSlips) return [];
  return [...word.slice(1)].flatMap((letter, index) => {
    const [head, tail] = [word.slice(0, index + 1), word.slice(index + 2)];
    const vowels = word.length >= LETTERS.forWrongVowels && 'aeiouy'.includes(letter) ? [...'aeiouy'] : [];
    const others = [letter + letter, ...vowels, ...(word.length > LETTERS.forSlips ? [''] : [])];
    return [head + tail.slice(0, 1) + letter + tail.slice(1), ...others.map((other) => head + other + tail)];
  });
}

const MEANT = new Map([
  ...VITAL.flatMap((word) => [...disguised(word), ...mistyped(word)].map((typed) => [typed, word] as const)).filter(
    ([typed]) => /^\p{L}|\p{L}$/u.test(typed) && !isEnglishWord(typed) && !VITAL.includes(typed),
  ),
  ...Object.entries(SHORTHAND).flatMap(([meant, all]) => all.split(' ').map((typed) => [typed, meant] as const)),
]);

const WORD = /[\p{L}\p{N}$]+(?:[*!@$]+[\p{L}\p{N}]+)*/gu;
const DRAWN_OUT = /([a-z])\1{2,}/g;

function respell(typed: string): string {
  const known = MEANT.get(typed);
  if (known) return known;
  const single = typed.replace(DRAWN_OUT, '$1');
  if (single === typed) return typed;
  return [single, typed.replace(DRAWN_OUT, '$1$1')].find(isEnglishWord) ?? typed;
}

/** Lower-case text with shorthand, slips, disguises and drawn-out letters put right: "wana d1e", "sooo alone". */
export function respelt(text: string): string {
  return text.replace(WORD, respell);
}
