import { respelt } from './spelling.js';

export interface Sentence {
  /** As it was typed. */
  text: string;
  /** Plain lower-case words with a space on either side of each, as cues expect them. */
  words: string;
}

const CODE_AND_LINKS = /```[\s\S]*?```|`[^`\n]*`|\bhttps?:\/\/\S+/g;
const QUOTATIONS = /"[^"\n]{0,400}"|“[^”\n]{0,400}”|«[^»\n]{0,400}»|^> .*$/gm;
const SENTENCE_END = /(?<=[.!?…])\s+|(?<=[。！？\n])/;
const SAYS_SOMETHING = /[\p{L}\p{N}\p{Extended_Pictographic}(]/u;
const TOKEN = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*|\p{Extended_Pictographic}|,/gu;

/** Words that only add weight. Without them, one cue matches every way of stressing it. */
const FILLERS =
  /\b(?:really|just|so(?! do i)|very|quite|pretty|super|totally|completely|absolutely|utterly|extremely|incredibly|honestly|literally|actually|genuinely|seriously|truly|deeply|simply(?= [a-z])|still|such|kinda|sorta|(?<!what )(?:kind|sort) of|a (?:little )?bit|a little(?! \w+ (?:of|for))|fucking|damn|lowkey|highkey)\b/g;

const SPELLINGS: [RegExp, string][] = [
  [/[‘’ʼ´]/g, "'"],
  [/(?<!\S):'?-?\(+(?!\S)/g, ' ☹ '],
  [/[;:，、()–—]| - /g, ','],
  [/\b(?:can'?t|cannot)\b/g, 'can not'],
  [/\bwon'?t\b/g, 'will not'],
  [/\b(do|does|did|is|are|was|were|have|has|had|would|could|should)n'?t\b/g, '$1 not'],
  [/\bi'?m\b/g, 'i am'],
  [/\bive\b/g, 'i have'],
  [/\b(?:imma|i'ma)\b/g, 'i am going to'],
  [/\b(it|that|what|there|he|she|who|how|where|everything|everyone|nobody|someone)'?s\b/g, '$1 is'],
  [/\b(he|she|it|someone) is (?=been|got)/g, '$1 has '],
  [/\blet'?s\b/g, 'let us'],
  [/'re\b|(?<=\byou|\bthey)re\b/g, ' are'],
  [/'ve\b/g, ' have'],
  [/'ll\b/g, ' will'],
  [/'d\b/g, ' would'],
  [/\bill(?= (?:be|never|do|have|go|get|try|just)\b)/g, 'i will'],
  [/\bid(?= (?:rather|be|like|love|have)\b)/g, 'i would'],
  [/\bmy self\b/g, 'myself'],
  // "I can't stop crying" and "I have never felt so alone" deny nothing.
  [/\b(?:can|could) not (?:seem to )?stop\b/g, 'keep'],
  [/\bnever (?:been|felt) (?:so|this|more)\b/g, 'felt'],
];

export function withoutCode(text: string): string {
  return text.replace(CODE_AND_LINKS, ' ');
}

export function withoutQuotations(text: string): string {
  return text.replace(QUOTATIONS, ' ');
}

/** Drops the accents of Latin letters, which people often leave out. Other scripts keep their marks. */
export function withoutAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+/giu, '')
    .normalize('NFC');
}

export function plainWords(text: string): string[] {
  const spelledOut = SPELLINGS.reduce(
    (result, [spelling, plain]) => result.replace(spelling, plain),
    respelt(withoutAccents(text.replace(/\p{Cf}/gu, '')).toLowerCase()),
  );
  return spelledOut.replace(FILLERS, '').match(TOKEN) ?? [];
}

export function sentencesOf(text: string): Sentence[] {
  return text
    .split(SENTENCE_END)
    .filter((sentence) => SAYS_SOMETHING.test(sentence))
    .map((sentence) => ({ text: sentence.trim(), words: ` ${plainWords(sentence).join(' ')} ` }));
}
