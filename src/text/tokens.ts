import { graphemeEnd, graphemeStart } from './segments.js';

/** A word, a run of spaces, or any one character. */
const PIECE = /[A-Z]?[a-z]{1,40}| {2,40}|[\s\S]/gu;

const OMISSION = ' […] ';

/** With fewer tokens than this, a start and an end would each be too short to mean anything. */
const ROOM_FOR_BOTH_ENDS = 48;

/**
 * Errs on the high side, because a provider cuts an over-long prompt silently. The costs follow a small byte-level
 * tokeniser (SmolLM2's), which spends more than those of larger models on everything but English.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const { 0: piece, index } of text.matchAll(PIECE)) tokens += costOf(piece, text[index + piece.length]);
  return Math.ceil(tokens);
}

function costOf(piece: string, next = ''): number {
  const code = piece.codePointAt(0) ?? 0;
  if (piece === ' ') return /[\p{L}]/u.test(next) && next < '\u0530' ? 0 : 1;
  if (code === 0x20) return 1 + piece.length / 16;
  if (code < 0x80) return Math.max(1, piece.length / 3.6);
  if (code >= 0x400 && code < 0x460) return 0.8;
  if (code < 0x250) return 1.5;
  if (code < 0x800) return 1.3;
  return code <= 0xffff ? 2.4 : 3;
}

/** Shortens text to an estimated `tokens`, keeping its start and, given room, its end. A mark shows the gap. */
export function trimToTokens(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const room = tokens - estimateTokens(OMISSION);
  if (room < 0) return '';
  const forEnd = tokens < ROOM_FOR_BOTH_ENDS ? 0 : Math.floor(room / 3);
  const start = text.slice(
    0,
    graphemeStart(
      text,
      reach(text, room - forEnd, (length) => text.slice(0, length)),
    ),
  );
  const endLength = reach(text, forEnd, (length) => text.slice(text.length - length));
  const end = text.slice(graphemeEnd(text, text.length - endLength));
  return `${start.replace(/ \S{1,20}$/, '').trimEnd()}${OMISSION}${end.replace(/^\S{1,20} /, '').trimStart()}`.trim();
}

/** The greatest length at which `take` fits in `tokens`. */
function reach(text: string, tokens: number, take: (length: number) => string): number {
  let fits = 0;
  // No token stands for more than sixteen characters, so the search need not look at the rest of a long text.
  let over = Math.min(text.length, Math.ceil(tokens) * 16) + 1;
  while (over - fits > 1) {
    const middle = Math.floor((fits + over) / 2);
    if (estimateTokens(take(middle)) <= tokens) fits = middle;
    else over = middle;
  }
  return fits;
}
