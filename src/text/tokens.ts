import { graphemeEnd, graphemeStart } from './segments.js';

/** A word, a run of spaces, or any one character. */
const PIECE = /[A-Z]?[a-z]{1,40}|[A-Z]{2,40}(?![a-z])| {2,40}|[\s\S]/gu;

/** Words that mark the next few as English, which tokenisers know best. */
const ENGLISH = new Set(
  'the and you your that this with for have what but not are it of my how can they be if or she about'.split(' '),
);
const ENGLISH_REACH = 16;
const LETTERS_PER_TOKEN = { english: 4.2, other: 2.2 };

/** Tokens per character, for code points below each bound. */
const SCRIPT_COSTS: [below: number, cost: number][] = [
  [0x80, 1], // digits and punctuation
  [0x370, 1.5], // accented Latin
  [0x400, 1.2], // Greek
  [0x460, 1], // Cyrillic
  [0x590, 2], // Armenian
  [0x700, 1.3], // Hebrew and Arabic
  [0x980, 1.6], // Devanagari
  [0x1000, 2.2], // other Indic scripts and Thai
  [0x2000, 3],
  [0x2030, 1], // dashes and curly quotes
  [0x3000, 3],
  [0x3100, 1.6], // kana
  [0xa000, 2.5], // Chinese characters
];
const HIGHEST_COST = 3;

const OMISSION = ' […] ';

/** With fewer tokens than this, a start and an end would each be too short to mean anything. */
const ROOM_FOR_BOTH_ENDS = 48;

/**
 * Errs on the high side, because a provider cuts an over-long prompt silently. The costs follow a small byte-level
 * tokeniser (SmolLM2's), which spends more than those of larger models on everything but English.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let english = 0;
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    if (/^[A-Za-z]/.test(piece)) {
      english = ENGLISH.has(piece.toLowerCase()) ? ENGLISH_REACH : english - 1;
      const familiar = english > 0 && /[a-z]$/.test(piece);
      tokens += Math.max(1, piece.length / LETTERS_PER_TOKEN[familiar ? 'english' : 'other']);
    } else if (piece === ' ') {
      // A space is part of the word that follows it.
      tokens += /[A-Za-zа-яА-Я]/.test(text[index + 1] ?? '') ? 0 : 1;
    } else {
      const code = piece.codePointAt(0) ?? 0;
      tokens += (SCRIPT_COSTS.find(([below]) => code < below)?.[1] ?? HIGHEST_COST) + Math.floor(piece.length / 16);
    }
  }
  return Math.ceil(tokens);
}

/** Shortens text to an estimated `tokens`, keeping its start and, given room, its end. A mark shows the gap. */
export function trimToTokens(text: string, tokens: number): string {
  if (text.length * HIGHEST_COST <= tokens || estimateTokens(text) <= tokens) return text;
  const shortened = (kept: number): string => {
    const ofEnd = tokens < ROOM_FOR_BOTH_ENDS ? 0 : Math.floor(kept / 3);
    const start = text.slice(0, graphemeStart(text, kept - ofEnd)).replace(/ \S{1,20}$/, '');
    const end = text.slice(graphemeEnd(text, text.length - ofEnd)).replace(/^\S{1,20} /, '');
    return `${start.trimEnd()}${OMISSION}${end.trimStart()}`.trim();
  };
  if (estimateTokens(shortened(0)) > tokens) return '';

  let fits = 0;
  // No token stands for more than sixteen characters, so the search need not look at the rest of a long text.
  let over = Math.min(text.length, Math.ceil(tokens) * 16);
  while (over - fits > 1) {
    const middle = Math.floor((fits + over) / 2);
    if (estimateTokens(shortened(middle)) <= tokens) fits = middle;
    else over = middle;
  }
  return shortened(fits);
}
