import type { WebAPICallResult } from '@slack/web-api';
import { z } from 'zod';
import type { Place } from '../../src/domain/place.js';
import { SECOND } from '../../src/domain/time.js';
import type { Api, CallOptions } from './api.js';
import { failedWith } from './api.js';
import { Message } from './payloads.js';
import { addressOf, rootOf } from './places.js';

/** The messages of a place between two times, oldest first: all of them, or a failure. */
export async function readHistory(
  api: Api,
  place: Place,
  { since, until }: { since: number; until?: number },
  patience: CallOptions,
): Promise<Message[]> {
  const { channel, thread_ts } = addressOf(place);
  const toTs = (ms: number): string => (ms / SECOND).toFixed(3);
  const query = {
    channel,
    oldest: toTs(since),
    ...(until && { latest: toTs(until) }),
    limit: 200,
    include_all_metadata: true,
  };
  const pages = await api
    .pages<{ messages?: unknown[] } & WebAPICallResult>(
      (slack, cursor) =>
        thread_ts
          ? slack.conversations.replies({ ...query, cursor, ts: thread_ts })
          : slack.conversations.history({ ...query, cursor }),
      patience,
    )
    .catch((error: unknown) => (failedWith(error, 'thread_not_found') ? [] : Promise.reject(error)));
  const messages = z.array(Message).parse(pages.flatMap((page) => page.messages ?? []));
  // A thread's history includes its root, and a channel's includes replies that were also sent to it.
  return messages.filter((message) => rootOf(message) === thread_ts).sort((a, b) => a.ts.localeCompare(b.ts));
}
