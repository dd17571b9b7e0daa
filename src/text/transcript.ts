// A model that is shown a chat may write its name before its words, and go on with other people's. A summary or a
// scene has such lines too, so they go only where nothing suggests that they were meant.

import { firstName } from '../domain/names.js';
import { blocksOf } from './segments.js';

export interface Voices {
  /** What the speaker is called. */
  own: string[];
  /** The other personas, and the people present. */
  others: string[];
  /** Those of them who will answer for themselves in this turn. */
  answering: string[];
  /** The message that is being answered. */
  request: string;
}

/** A line that may open with a name: `Ben: text`, in whatever Markdown. */
interface Line {
  text: string;
  /** In lower case, without Markdown or a note in brackets. */
  name?: string;
  rest: string;
}

const LABEL = /^(?![-*•+] |\d+[.)] |\|| {2})(?<head>[^:：\n]{1,100})[:：](?!\/\/)/u;
/** `[Maya] ` or `<Maya> `, as chat logs have it, or a name as a heading. */
const NAME_TAG = /^[[<]([^[\]<>]{1,80})[\]>] +(?!:)|^(#{1,6} .{1,100}|(?:\*\*|__|\[).{1,100}(?:\*\*|__|\]))\s{0,8}$/;
/** A line that announces what follows, a heading, or a stage direction. */
const LEAD_IN = /[:：][*_]*\s*$|^(?:#{1,6} |---|(?:INT|EXT)\. )|^[*_([].*[*_)\]]\s*$/;
const TEMPLATE_ROLES = ['user', 'human'];
/** It can only make a reply keep more. In other languages, the shape of the reply decides. */
const ASKS_FOR_VOICES =
  /\b(?:di[aá]log|sc[eè]ne|escena|szene|script|screenplay|skit|sketch|role-?play|conversation between|transcript|interview|summar|sum up|recap|tl;?dr|r[eé]sum[eio]|who said|minutes of|poem|verse|song|lyric|story|monolog|translat)/i;

/** Whether the words that were asked for may be someone else's than the speaker's. */
export function asksForVoices(request: string): boolean {
  return ASKS_FOR_VOICES.test(request);
}

function bareName(head: string): string {
  return head
    .replace(/\([^()]*\)/g, '')
    .replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{M}\p{N}]+$/gu, '')
    .replace(/ (?:says|said|replies|responds)$/, '')
    .toLowerCase();
}

function labelsFor(names: string[]): Set<string> {
  return new Set(names.flatMap((name) => [name, firstName(name)].map(bareName)).filter(Boolean));
}

function readLine(text: string): Line {
  const match = LABEL.exec(text);
  const head = match?.groups?.head;
  if (!match || !head) return { text, rest: text };
  // In `**Ben:** text` the emphasis closes after the colon, and in `**Ben: text**` at the end of the line.
  const open = /^[*_`]+/.exec(head)?.[0] ?? '';
  const rest = text.slice(match[0].length);
  return { text, name: bareName(head), rest: (head.trimEnd().endsWith(open) ? rest : rest.replace(open, '')).trim() };
}

/** A block of code counts as one line, with no name. */
function linesOf(text: string): Line[] {
  return blocksOf(text).flatMap((block) =>
    block.fence ? { text: block.text, rest: block.text } : block.text.split('\n').map(readLine),
  );
}

const isBlank = ({ text }: Line): boolean => text.trim() === '';

/** Without the request, if the completion begins by repeating it under its author's name. */
function withoutEcho(lines: Line[], theirs: Set<string>, request: string): Line[] {
  const start = lines.findIndex(({ rest }) => !request.includes(rest.trim()));
  return start > 0 && theirs.has(lines[0]?.name ?? '') ? lines.slice(start) : lines;
}

/** Where the speaker's words give way to a transcript that nobody asked for, or else the number of lines. */
function endOfReply(lines: Line[], own: Set<string>, theirs: Set<string>, { request, answering }: Voices): number {
  const index = lines.findIndex(({ name, text }) => theirs.has(name ?? '') && !text.startsWith('>'));
  const name = lines[index]?.name;
  if (name === undefined || asksForVoices(request)) return lines.length;
  const before = lines.slice(0, index).filter((line) => !isBlank(line));
  const after = lines.slice(index).filter((line) => !isBlank(line));
  const previous = before.at(-1);

  const introduced = previous !== undefined && LEAD_IN.test(previous.text);
  const amidLabels = previous?.name !== undefined && (before.length > 1 || !own.has(previous.name));
  const allOthers = !previous && after.some((line) => line.name && line.name !== name && !own.has(line.name));
  const resumes =
    previous !== undefined &&
    after.some((line, at) => line.name === undefined && !line.text.startsWith(' ') && after[at - 1]?.rest);
  const named =
    request.toLowerCase().includes(firstName(name)) &&
    !labelsFor(answering).has(name) &&
    after.some((line, at) => at > 0 && line.name);
  return introduced || amidLabels || allOthers || resumes || named ? lines.length : index;
}

function withoutPrefix({ text, name, rest }: Line, own: Set<string>): string {
  if (name !== undefined && own.has(name)) {
    const again = readLine(rest);
    return own.has(again.name ?? '') ? again.rest : rest;
  }
  const [tag = '', tagged, alone] = NAME_TAG.exec(text) ?? [];
  return own.has(bareName(tagged ?? alone ?? '')) ? text.slice(tag.length) : text;
}

/** A completion without the speaker's name before it, and without a transcript that runs on after it. */
export function ownWords(completion: string, voices: Voices): { text: string; ranOn: boolean } {
  const own = labelsFor([...voices.own, 'assistant']);
  const theirs = labelsFor([...voices.others, ...TEMPLATE_ROLES]);
  for (const name of own) theirs.delete(name);
  const all = withoutEcho(linesOf(completion), theirs, voices.request);
  const lines = all.slice(0, endOfReply(all, own, theirs, voices));
  const [first, ...later] = lines;
  if (!first) return { text: '', ranOn: true };

  const names = later.flatMap(({ name }) => name ?? []);
  const alone = own.has(first.name ?? '') && names.every((name) => own.has(name));
  const opensScript = !alone && !LEAD_IN.test(first.text) && names.some((name) => own.has(name) || theirs.has(name));
  const kept = lines.map((line) => (alone || (line === first && !opensScript) ? withoutPrefix(line, own) : line.text));
  const text = kept.join('\n').replace(/^\s*\n/, '');
  // `Maya: "Begin."` reports her speech, where `"Begin."` alone may be the quotation that was asked for.
  return {
    text: kept[0] === first.text ? text : text.replace(/^["“„«「]([^"“”„«»「」]*)["”“»」]$/, '$1'),
    ranOn: lines.length < all.length,
  };
}
