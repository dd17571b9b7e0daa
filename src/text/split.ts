import { type Block, blocksOf, graphemeStart, sentencesOf } from './segments.js';

/**
 * Cuts a message into parts of at most `limit` UTF-16 units, at the most natural places. A code block stays whole
 * if it fits, and otherwise each of its parts is fenced again. Only white space between parts is lost.
 */
export function splitMessage(text: string, limit: number): string[] {
  if (text.length <= limit) return text.trim() ? [text] : [];
  const parts: string[] = [];
  for (const block of blocksOf(text)) {
    const [first, ...rest] = block.fence ? splitCode(block, block.fence, limit) : cut(block.text, limit, proseBreak);
    if (first === undefined) continue;
    const previous = parts.at(-1);
    if (previous !== undefined && previous.length + 1 + first.length <= limit) parts[parts.length - 1] += `\n${first}`;
    else parts.push(first);
    for (const part of rest) parts.push(part);
  }
  return parts.map(withoutBlankEnds).filter((part) => part !== '');
}

function splitCode({ text }: Block, { opening, marker, code }: NonNullable<Block['fence']>, limit: number): string[] {
  if (text.length <= limit) return [text];
  const room = limit - opening.length - marker.length - 2;
  // Fences that would crowd out the code are not worth repeating.
  if (room < limit / 4 || code.trim() === '') return cut(text, limit, codeBreak);
  return cut(code, room, codeBreak)
    .filter((piece) => piece.trim() !== '')
    .map((piece) => `${opening}\n${piece.replace(/\n$/, '')}\n${marker}`);
}

/** `bestBreak` sees a little past the limit, to tell whether a sentence really ends there, and returns 0 for none. */
function cut(text: string, limit: number, bestBreak: (window: string, limit: number) => number): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > limit) {
    const window = text.slice(start, start + limit + 16);
    const end =
      graphemeStart(window, bestBreak(window, limit)) || graphemeStart(window, limit) || forced(window, limit);
    pieces.push(window.slice(0, end));
    start += end;
    // A break just before a space would otherwise indent the next part.
    if (text[start] === ' ' && text[start - 1] !== '\n') start++;
  }
  return [...pieces, text.slice(start)];
}

function proseBreak(window: string, limit: number): number {
  const paragraph = after('\n\n', window, limit);
  if (paragraph > limit / 3) return paragraph;
  let sentence = 0;
  for (const { text } of sentencesOf(window)) {
    if (sentence + text.length > limit) {
      if (sentence + text.trimEnd().length <= limit) sentence = limit;
      break;
    }
    sentence += text.length;
  }
  return sentence > limit / 8 ? sentence : Math.max(sentence, wordBreak(window, limit));
}

function codeBreak(window: string, limit: number): number {
  return after('\n', window, limit) || wordBreak(window, limit);
}

function wordBreak(window: string, limit: number): number {
  return window[limit] === ' ' ? limit : after(' ', window, limit);
}

function after(separator: string, window: string, limit: number): number {
  const index = window.slice(0, limit).lastIndexOf(separator);
  return index === -1 ? 0 : index + separator.length;
}

/** For a single grapheme longer than the limit, such as a letter under a pile of accents: keeps code points whole. */
function forced(window: string, limit: number): number {
  const splitsPair = (window.codePointAt(limit - 1) ?? 0) > 0xffff;
  return Math.max(1, splitsPair ? limit - 1 : limit);
}

/** Keeps the indentation of the first line. */
function withoutBlankEnds(part: string): string {
  const firstMark = part.length - part.trimStart().length;
  return part.slice(part.lastIndexOf('\n', firstMark) + 1).trimEnd();
}
