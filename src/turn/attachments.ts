// Opens the files that a turn's speakers may need: those just handed over, and those in the talk before.

import { LRUCache } from 'lru-cache';
import type { Core } from '../core/core.js';
import type { Burst, History, OpenedFile, PlannedTurn } from '../core/turn.js';
import { messageOf } from '../domain/errors.js';
import type { FileProblem } from '../domain/files.js';
import type { Attachment, Message } from '../domain/message.js';
import { MINUTE, SECOND } from '../domain/time.js';
import type { Store } from '../store/store.js';
import { FileError } from '../text/file-error.js';
import { ifWithin } from '../util/async.js';
import { once, oncePer } from '../util/memo.js';
import type { Reading } from './read-file.js';
import { bytesOf, isUploaded, kindOf, MOST_FILES, readFile } from './read-file.js';
import { transcribe } from './voice.js';

/** Counted in messages before the burst. */
const REACH = { handed: 3, recent: 30 };
/** A file from earlier talk may have nothing to do with the question, and in a crisis no file is worth a wait. */
const PATIENCE = { handed: 2 * MINUTE, other: 3 * SECOND, crisis: SECOND };

const PASSING: FileProblem[] = ['notDownloaded', 'notTranscribed'];

/** So that a follow-up does not download and parse again. Only a message that is still in the history leads here. */
const readingsIn = oncePer(
  (_: Store) => new LRUCache<string, Promise<Reading>>({ max: 100, ttl: 30 * MINUTE, ttlAutopurge: true }),
);

function readOnce(context: PlannedTurn, message: Message, file: Attachment, index: number): Promise<Reading> {
  const { core } = context;
  const { id, platform } = message;
  const readings = readingsIn(core.store);
  const key = [id, index, file.name, file.size].join('/');
  const known = readings.get(key);
  if (known) return known;
  const opening =
    kindOf(file) === 'recordings'
      ? transcribe(context, message, file)
      : bytesOf(context, message, file).then((bytes) => readFile(bytes, file));
  const reading = opening
    .catch((error: unknown): Reading => {
      if (error instanceof FileError) return { problem: error.problem };
      core.monitor.event('platformProblem', { platform, cause: messageOf(error) });
      return { problem: 'notDownloaded' };
    })
    .then((result: Reading) => {
      if (result.problem && PASSING.includes(result.problem)) readings.delete(key);
      return result;
    });
  readings.set(key, reading);
  return reading;
}

/** The messages that have files, the most wanted first. */
function byRelevance(
  { burst, said }: PlannedTurn,
  { messages, quoted }: History,
): [Message, OpenedFile['relevance']][] {
  const words = said.text.toLowerCase();
  const isNamed = ({ attachments }: Message): boolean =>
    attachments.some(({ name }) => words.includes(name.toLowerCase()));
  const latest = messages.toReversed();
  const tiers = {
    handed: [...burst, ...(quoted ? [quoted] : []), ...latest.filter(isNamed), ...latest.slice(0, REACH.handed)],
    recent: latest.slice(0, REACH.recent),
    old: latest,
  };
  const found = new Map<string, [Message, OpenedFile['relevance']]>();
  for (const relevance of ['handed', 'recent', 'old'] as const) {
    for (const message of tiers[relevance]) {
      if (!message.persona && message.attachments.length > 0 && !found.has(message.id))
        found.set(message.id, [message, relevance]);
    }
  }
  return [...found.values()];
}

/** Keeps a file's text with its message, if that is stored, so that erasing the message finds what repeats the file. */
async function withText({ store }: Core, message: Message, files: OpenedFile[]): Promise<Message> {
  const own = files.filter((file) => file.message.id === message.id && file.text !== undefined);
  if (own.every(({ index }) => message.attachments[index]?.text !== undefined)) return message;
  const filled = (attachments: Attachment[]): Attachment[] =>
    attachments.map((attachment, at) => {
      const file = own.find(({ index, name }) => index === at && name === attachment.name);
      const url = isUploaded(attachment) ? '' : attachment.url;
      return file ? { ...attachment, url, text: file.text, wholeLength: file.wholeLength } : attachment;
    });
  // Read again, since a file may have been removed while it was being opened.
  const stored = await store.messages.get(message.id);
  if (stored) await store.messages.patch({ id: message.id }, { attachments: filled(stored.attachments) });
  return { ...message, attachments: filled(message.attachments) };
}

/** The burst and the history come back with the text of their files. */
export async function openAttachments(
  context: PlannedTurn,
  history: History,
): Promise<{ burst: Burst; history: History; files: OpenedFile[] }> {
  const { core, cast, burst, turn } = context;
  const left = { ...MOST_FILES };
  const speakers = cast.personas.filter(({ id }) => turn.decision.speakers.some(({ persona }) => persona === id));
  const sees = once(async () => {
    const abilities = speakers.map(({ model }) =>
      core.model.abilities({ purpose: 'reply', model: model ?? undefined }),
    );
    return (await Promise.all(abilities)).some(({ takesImages }) => takesImages);
  });

  async function open(
    message: Message,
    relevance: OpenedFile['relevance'],
    file: Attachment,
    index: number,
  ): Promise<Reading> {
    const { text, wholeLength, problem } = file;
    if (problem) return { problem };
    const kind = kindOf(file);
    if (!kind || (kind === 'images' && (relevance === 'old' || !(await sees())))) return {};
    // Transcribing is paid for, so a recording that the cast did not hear then is heard only if it is asked about.
    if (kind === 'recordings' && text === undefined && (relevance !== 'handed' || !core.gate.transcribe)) return {};
    if (left[kind]-- <= 0) return burst.includes(message) ? { problem: 'tooMany' } : {};
    if (text !== undefined) return { text, wholeLength };
    if (kind === 'images' && isUploaded(file)) return { image: file.url };
    const patience =
      turn.decision.source === 'crisis' ? PATIENCE.crisis : PATIENCE[relevance === 'handed' ? relevance : 'other'];
    return (await ifWithin(patience, readOnce(context, message, file, index))) ?? {};
  }

  const opening = byRelevance(context, history).flatMap(([message, relevance]) =>
    [...message.attachments.entries()]
      .filter(([, { transcript }]) => !transcript)
      .map(async ([index, file]): Promise<OpenedFile> => {
        return { message, index, name: file.name, relevance, ...(await open(message, relevance, file, index)) };
      }),
  );
  const files = await Promise.all(opening);
  if (files.length === 0) return { burst, history, files };
  const fill = (messages: Message[]): Promise<Message[]> =>
    Promise.all(messages.map((message) => withText(core, message, files)));
  const quoted = history.quoted && (await withText(core, history.quoted, files));
  return {
    burst: (await fill(burst)) as Burst,
    history: { ...history, messages: await fill(history.messages), quoted },
    files,
  };
}
