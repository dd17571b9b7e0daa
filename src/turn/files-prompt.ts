// How opened files enter a prompt, and what the person is told of those that do not.

import type { OpenedFile, PlannedTurn } from '../core/turn.js';
import { LIMITS } from '../domain/limits.js';
import { DAY } from '../domain/time.js';
import { claimOnce } from '../store/bookkeeping.js';
import { explainProblem } from '../text/file-error.js';
import { label, plain, quote } from '../text/format.js';
import type { Translate } from '../text/messages.js';
import { graphemeStart } from '../text/segments.js';
import { estimateTokens } from '../text/tokens.js';
import { notify } from './notices.js';

const TOKENS_PER_IMAGE = 1600;
const TOKENS_PER_HEADING = 40;
/** Files from far back share this much, so that they do not weigh on every later turn. */
const OLD_FILES_BYTES = 32_000;
/** The room is rounded down to this, so that a file is cut at the same place from turn to turn. */
const ROOM_STEP = 256;
/** A model cannot count to line 101 by itself. In a longer file the numbers would crowd out the text. */
const NUMBERED_LINES = { least: 20, most: 2000 };
const MOST_UNSEEN = 10;

/** How much of a file's start a prompt holds, and the page or line where that ends. */
interface Extent {
  percent: number;
  unit: 'page' | 'line';
  last: number;
}

/** A file that did not fit in a prompt whole. With no `kept`, none of it did. */
export interface Cut {
  file: OpenedFile;
  kept: Extent | undefined;
}

export interface FilesPrompt {
  /** The files' text, oldest first. It goes before the history, where it stays the same from turn to turn. */
  documents: string;
  /** What the images are, and what cannot be seen. It goes with the images, at the end. */
  note: string;
  images: string[];
  tokens: number;
  cuts: Cut[];
}

function titleOf({ name, message }: OpenedFile): string {
  return `${label(name)} from ${label(message.authorName)}`;
}

function withMarks(text: string, whole: string): string {
  if (whole.includes('\f'))
    return text
      .split('\f')
      .map((page, at) => `[page ${at + 1}]\n${page}`)
      .join('\n');
  const lines = whole.split('\n').length;
  if (lines < NUMBERED_LINES.least || lines > NUMBERED_LINES.most) return text;
  return text
    .split('\n')
    .map((line, at) => `${at + 1}| ${line}`)
    .join('\n');
}

function extentOf(start: string, { text = '', wholeLength = text.length }: OpenedFile): Extent {
  const paged = text.includes('\f');
  const percent = Math.max(1, Math.floor((100 * start.length) / wholeLength));
  return { percent, unit: paged ? 'page' : 'line', last: start.split(paged ? '\f' : '\n').length };
}

interface Room {
  tokens: number;
  bytes: number;
}

/** As much of a file's start as fits. */
function fitted(file: OpenedFile, room: Room): Room & { shown: string; kept?: Extent } {
  const whole = file.text ?? '';
  for (let start = whole; ; ) {
    const kept = start === whole && !file.wholeLength ? undefined : extentOf(start, file);
    const heading = `Quoted file ${kept ? `(only the first ${kept.percent}%, as far as ${kept.unit} ${kept.last}; say so if the rest may matter)` : '(whole)'}`;
    const shown = quote('Attachment', `${titleOf(file)}. ${heading}\n${withMarks(start, whole)}`);
    const [tokens, bytes] = [estimateTokens(shown), Buffer.byteLength(start)];
    const fits = Math.min(room.tokens / tokens, room.bytes / bytes);
    if (!(fits < 1) || !start) return { shown, kept, tokens, bytes };
    start = start.slice(0, graphemeStart(start, Math.floor(start.length * Math.max(0, fits) * 0.98)));
  }
}

/** The files of one message share what is left evenly, and a short one leaves its share to the others. */
function fitDocuments(files: OpenedFile[], tokens: number): Map<OpenedFile, ReturnType<typeof fitted>> {
  const left: Room = { tokens: Math.floor(tokens / ROOM_STEP) * ROOM_STEP, bytes: LIMITS.fileTextBytes };
  const placed = new Map<OpenedFile, ReturnType<typeof fitted>>();
  for (const message of new Set(files.map((file) => file.message))) {
    const own = files
      .filter((file) => file.message === message)
      .sort((a, b) => (a.text?.length ?? 0) - (b.text?.length ?? 0));
    for (const [at, file] of own.entries()) {
      if (file.relevance === 'old') left.bytes = Math.min(left.bytes, OLD_FILES_BYTES);
      const share = { tokens: left.tokens / (own.length - at), bytes: left.bytes / (own.length - at) };
      if (Math.min(share.tokens, share.bytes) < 2 * TOKENS_PER_HEADING) continue;
      const fit = fitted(file, share);
      placed.set(file, fit);
      left.tokens -= fit.tokens;
      left.bytes -= fit.bytes;
    }
  }
  return placed;
}

function oldestFirst(a: OpenedFile, b: OpenedFile): number {
  return a.message.at - b.message.at || a.index - b.index;
}

/** `files` come with the most wanted first, and take at most `room` tokens. */
export function filesPrompt(files: OpenedFile[], room: number): FilesPrompt {
  const pictures = files
    .filter(({ image }) => image)
    .slice(0, Math.max(1, Math.floor(room / TOKENS_PER_IMAGE)))
    .sort(oldestFirst);
  const documents = files.filter(({ text }) => text !== undefined);
  const placed = fitDocuments(documents, room - TOKENS_PER_IMAGE * pictures.length - TOKENS_PER_HEADING * files.length);
  const unseen = files.filter((file) => !placed.has(file) && !pictures.includes(file)).slice(0, MOST_UNSEEN);
  const note = [
    ...pictures.map((file, at) => `(Image ${at + 1} below is ${titleOf(file)}.)`),
    ...unseen.map(
      (file) => `(You cannot see or open ${titleOf(file)}.${file.problem ? ` ${explainProblem(file.problem)}` : ''})`,
    ),
  ].join('\n');
  const fits = [...placed].sort(([a], [b]) => oldestFirst(a, b)).map(([, fit]) => fit);
  return {
    documents: fits.map(({ shown }) => shown).join('\n'),
    note,
    images: pictures.flatMap(({ image }) => image ?? []),
    tokens: fits.reduce((sum, { tokens }) => sum + tokens, estimateTokens(note) + TOKENS_PER_IMAGE * pictures.length),
    cuts: documents.flatMap((file) => {
      const fit = placed.get(file);
      return fit && !fit.kept ? [] : [{ file, kept: fit?.kept }];
    }),
  };
}

function noticeOf(t: Translate, file: OpenedFile, cut: Cut | undefined): string | undefined {
  const name = plain(label(file.name));
  if (file.problem) return t('files.notRead', { name, why: explainProblem(file.problem, t) });
  return cut && (cut.kept ? t('files.cut', { name, ...cut.kept }) : t('files.noRoom', { name }));
}

/** Says once, of each file that was handed over, if it was cut or could not be read. */
export async function tellOfFiles(context: PlannedTurn & { files: OpenedFile[] }, cuts: Cut[]): Promise<void> {
  const { core, channel, turn, files, t } = context;
  const lines: string[] = [];
  for (const file of files.filter(({ relevance }) => relevance === 'handed')) {
    const notice = noticeOf(
      t,
      file,
      cuts.find((cut) => cut.file === file),
    );
    const key = `file-notice/${file.message.id}/${file.index}`;
    if (notice && (await claimOnce(core, key, core.clock.now() + DAY))) lines.push(notice);
  }
  if (lines.length > 0) await notify(core, channel.place, turn.person, lines.join('\n'));
}
