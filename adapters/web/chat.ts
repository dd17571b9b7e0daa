import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Core } from '../../src/core/core.js';
import type { Answer } from '../../src/domain/command.js';
import { messageOf, UsageError } from '../../src/domain/errors.js';
import type { Upload } from '../../src/domain/files.js';
import { LIMITS } from '../../src/domain/limits.js';
import type { Message } from '../../src/domain/message.js';
import type { Actor, Place } from '../../src/domain/place.js';
import { channelKey } from '../../src/domain/place.js';
import { DAY } from '../../src/domain/time.js';
import type { Inbox } from '../../src/ports/inbox.js';
import { CHRONOLOGICAL, messageAt, pendingMessages } from '../../src/store/messages.js';
import { takePendingTurns } from '../../src/turn/worker.js';
import { createLanes } from '../../src/util/async.js';
import type { ChatEvent, Feed, Line } from './platform.js';
import { WEB, webPlace } from './platform.js';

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

const HISTORY = 100;
const STUCK = 'That could not be answered just now. Your message is kept, and is answered when you write or reload.';

export interface WebChat {
  /** Holds a file in memory for a message that is still being written, and returns the id by which that names it. */
  attach(actor: Actor, file: Upload): string;
  submit(actor: Actor, submission: Submission): Promise<Answer | null>;
  /** Oldest first. */
  history(actor: Actor): Promise<Line[]>;
  /** Also answers whatever an earlier run left unanswered. Returns the function that unsubscribes. */
  follow(actor: Actor, onEvent: (event: ChatEvent) => void): () => void;
  /** Stops the turns in progress, which the next run finishes. */
  close(): Promise<void>;
}

function lineOf({ externalId, postIds, persona, authorName: name, text, attachments, storedAt: at }: Message): Line[] {
  const id = externalId ?? postIds[0];
  const files = attachments.map((file) => file.name);
  return id ? [{ id, kind: persona ? 'reply' : 'said', at, persona, name, text, files }] : [];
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

  async function submitWithFiles(actor: Actor, submission: Submission): Promise<Answer | null> {
    const keys = ('text' in submission && !submission.text.startsWith('/') ? (submission.files ?? []) : []).map(
      (id) => `${actor.id}/${id}`,
    );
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

  return {
    attach(actor, file) {
      const id = randomUUID();
      held.set(`${actor.id}/${id}`, file);
      return id;
    },
    async submit(actor, submission) {
      const result = await submitWithFiles(actor, submission);
      const place = webPlace(actor.id);
      feed.send(place, { type: 'changed' });
      answer(place);
      return result;
    },
    async history(actor) {
      const channel = channelKey(webPlace(actor.id));
      // Pending ones are read first, so that a message whose turn ends meanwhile is found twice and not missed.
      const pending = await pendingMessages(core.store, channel);
      const latest = { orderBy: CHRONOLOGICAL, descending: true, limit: HISTORY };
      const done = await core.store.messages.find({ channel, state: 'done' }, latest);
      const lines = new Map([...pending, ...done].flatMap(lineOf).map((line) => [line.id, line]));
      return [...lines.values()].sort((a, b) => a.at - b.at);
    },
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
