import { z } from 'zod';
import type { Place } from '../../src/domain/place.js';
import { SECOND } from '../../src/domain/time.js';
import type { Api, CallOptions } from './api.js';
import { failedWith } from './errors.js';
import { Message } from './payloads.js';
import { addressOf, rootOf } from './places.js';

/** The messages of a place since a time, oldest first: all of them, or a failure. */
export async function readHistory(api: Api, place: Place, since: number, patience: CallOptions): Promise<Message[]> {
  const { channel, thread_ts } = addressOf(place);
  const messages: Message[] = [];
  let cursor: string | undefined;
  do {
    const query = { channel, cursor, oldest: (since / SECOND).toFixed(3), limit: 200, include_all_metadata: true };
    const page = await api
      .call<{ messages?: unknown; response_metadata?: { next_cursor?: string } }>(
        (slack) =>
          thread_ts ? slack.conversations.replies({ ...query, ts: thread_ts }) : slack.conversations.history(query),
        patience,
      )
      .catch((error: unknown) => {
        if (!failedWith(error, 'thread_not_found')) throw error;
      });
    messages.push(...z.array(Message).parse(page?.messages ?? []));
    cursor = page?.response_metadata?.next_cursor;
  } while (cursor);
  // A thread's history includes its root, and a channel's includes replies that were also sent to it.
  return messages.filter((message) => rootOf(message) === thread_ts).sort((a, b) => a.ts.localeCompare(b.ts));
}
