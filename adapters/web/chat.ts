import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Core } from '../../src/core/core.js';
import type { Answer } from '../../src/domain/command.js';
import { messageOf, UsageError } from '../../src/domain/errors.js';
import type { Upload } from '../../src/domain/files.js';
import { LIMITS } from '../../src/domain/limits.js';
import type { Actor, Place } from '../../src/domain/place.js';
import { channelKey } from '../../src/domain/place.js';
import { DAY, HOUR } from '../../src/domain/time.js';
import type { Speech } from '../../src/ports/audio.js';
import type { Inbox } from '../../src/ports/inbox.js';
import { messageAt } from '../../src/store/messages.js';
import { clip } from '../../src/text/format.js';
import { takePendingTurns } from '../../src/turn/worker.js';
import { createLanes } from '../../src/util/async.js';
import type { ChatEvent, Feed } from './platform.js';
import { NOTICE, WEB, webPlace } from './platform.js';
import { readTimeline, type Timeline } from './timeline.js';

/** What was typed or pressed, or a form that was filled in. The page chooses the id, so sending twice says it once. */
export const Submission = z.union([
  z
    .object({
      id: z.string().regex(/^[\w-]{1,64}$/),
      text: z.string().trim(),
      files: z.array(z.string()).max(100).optional(),
    })
    .refine(({ text, files }) => text || files?.length, 'is empty.'),
  z.object({ id: z.string().regex(/^[\w-]{1,64}$/), command: z.string(), args: z.record(z.string(), z.string()) }),
]);
export type Submission = z.infer<typeof Submission>;

/** Hands a submission to the core. Only a command has an answer. */
export async function submit(
  inbox: Inbox,
  actor: Actor,
  submission: Submission,
  at: number,
  uploads: Upload[] = [],
): Promise<Answer | null> {
  const call = { id: submission.id, place: webPlace(actor.id), at };
  if ('command' in submission) {
    return inbox.run({ ...call, actor, invocation: { name: submission.command, args: submission.args } });
  }
  const { text } = submission;
  if (text.startsWith('/')) return inbox.run({ ...call, actor, invocation: { line: text.slice(1) } });
  await inbox.receive({ ...call, author: { id: actor.id, name: actor.name }, text, uploads });
  return null;
}

const LONGEST_ECHO = 200;
const STUCK = 'That could not be answered just now. Your message is kept, and is answered when you write or reload.';

export interface WebChat {
  /** Holds a file in memory for a message that is still being written, and returns the id by which that names it. */
  attach(actor: Actor, file: Upload): string;
  submit(actor: Actor, submission: Submission): Promise<Answer | null>;
  /** The latest `count` messages, with the notices among them. */
  history(actor: Actor, count: number): Promise<Timeline>;
  /** Only while that reply is in their chat. */
  audioOf(actor: Actor, postId: string): Promise<Speech | undefined>;
  /** Does something to the chat that is not typed, and has its pages show the result. */
  change<Result>(actor: Actor, work: () => Promise<Result>): Promise<Result>;
  react(actor: Actor, postId: string, emoji: string, removed?: boolean): Promise<void>;
  /** Also answers whatever an earlier run left unanswered. Returns the function that unsubscribes. */
  follow(actor: Actor, onEvent: (event: ChatEvent) => void): () => void;
  /** Stops the turns in progress, which the next run finishes. */
  close(): Promise<void>;
}

/** The web's turns are taken in the process that serves the page, and not queued. */
export function createWebChat(core: Core, inbox: Inbox, feed: Feed): WebChat {
  const closing = new AbortController();
  const answering = createLanes();
  const held = new LRUCache<string, Upload>({
    maxSize: 8 * LIMITS.fileBytes,
    sizeCalculation: ({ data }) => data.length + 1,
    ttl: DAY,
    ttlAutopurge: true,
  });

  // A response can be lost, and the command be sent again. Only the last is kept, since the next may erase what it holds.
  const lastCommand = new LRUCache<string, { id: string; answer: Promise<Answer | null> }>({
    max: 100,
    ttl: HOUR,
    ttlAutopurge: true,
  });

  /** A command's answer may quote or export anything, so it goes before whatever could erase something. */
  function dropAnswer(actor: Actor): void {
    const notes = feed.notes(webPlace(actor.id));
    for (const note of notes) if (note.line.command) notes.delete(note);
    lastCommand.delete(actor.id);
  }

  async function runCommand(actor: Actor, submission: Submission): Promise<Answer | null> {
    const place = webPlace(actor.id);
    const waiting = (): Promise<number> => core.store.messages.count({ channel: channelKey(place), state: 'pending' });
    const before = await waiting();
    const result = await submit(inbox, actor, submission, core.clock.now());
    if (result?.failed) lastCommand.delete(actor.id);
    // One that asks the cast something is answered by the cast.
    else if (result && (await waiting()) <= before) {
      const command = 'text' in submission ? clip(submission.text, LONGEST_ECHO) : `/${submission.command}`;
      const { text, buttons } = result;
      feed.send(place, {
        type: 'line',
        line: { ...NOTICE, id: submission.id, at: Date.now(), text, buttons, command },
      });
    }
    return result;
  }

  function runOnce(actor: Actor, submission: Submission): Promise<Answer | null> {
    const last = lastCommand.get(actor.id);
    if (last?.id === submission.id) return last.answer;
    dropAnswer(actor);
    const answer = runCommand(actor, submission);
    lastCommand.set(actor.id, { id: submission.id, answer });
    answer.catch(() => lastCommand.delete(actor.id));
    return answer;
  }

  async function sendMessage(actor: Actor, submission: Extract<Submission, { text: string }>): Promise<Answer | null> {
    const keys = (submission.files ?? []).map((id) => `${actor.id}/${id}`);
    const uploads = keys.flatMap((key) => held.get(key) ?? []);
    if (uploads.length < keys.length) {
      if (await messageAt(core.store, webPlace(actor.id), submission.id)) return null;
      throw new UsageError('An attached file is no longer held. Remove it, and attach it again.');
    }
    const result = await submit(inbox, actor, submission, core.clock.now(), uploads);
    for (const key of keys) held.delete(key);
    return result;
  }

  async function takeTurns(place: Place): Promise<void> {
    try {
      await takePendingTurns(core, channelKey(place), { waitForBursts: true, interrupt: closing.signal });
    } catch (error) {
      if (closing.signal.aborted) return;
      core.monitor.event('jobFailed', { platform: WEB, cause: messageOf(error) });
      await core.platform(WEB).announce(place, STUCK);
    }
    feed.send(place, { type: 'changed' });
  }

  function answer(place: Place): void {
    void answering.run(place.id, () => takeTurns(place));
  }

  async function showing<Result>(actor: Actor, work: Promise<Result>): Promise<Result> {
    const place = webPlace(actor.id);
    try {
      return await work;
    } finally {
      feed.send(place, { type: 'changed' });
      answer(place);
    }
  }

  return {
    attach(actor, file) {
      const id = randomUUID();
      held.set(`${actor.id}/${id}`, file);
      return id;
    },
    submit(actor, submission) {
      const isMessage = 'text' in submission && !submission.text.startsWith('/');
      return showing(actor, isMessage ? sendMessage(actor, submission) : runOnce(actor, submission));
    },
    async history(actor, count) {
      const timeline = await readTimeline(core, actor, feed.notes(webPlace(actor.id)), count);
      return {
        ...timeline,
        lines: timeline.lines.map((line) => (feed.audio.has(line.id) ? { ...line, spoken: true } : line)),
      };
    },
    audioOf: async (actor, postId) =>
      (await messageAt(core.store, webPlace(actor.id), postId)) && feed.audio.get(postId),
    change(actor, work) {
      dropAnswer(actor);
      return showing(actor, work());
    },
    react: (actor, messageId, emoji, removed) =>
      showing(actor, inbox.react({ place: webPlace(actor.id), actor, messageId, emoji, removed })),
    follow(actor, onEvent) {
      const place = webPlace(actor.id);
      answer(place);
      return feed.follow(place, onEvent);
    },
    async close() {
      closing.abort();
      await answering.drain();
    },
  };
}
