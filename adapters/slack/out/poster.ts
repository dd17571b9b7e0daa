import type { ChatPostMessageArguments, ChatPostMessageResponse } from '@slack/web-api';
import { LRUCache } from 'lru-cache';
import { SECOND } from '../../../src/domain/time.js';
import { clip } from '../../../src/text/format.js';
import type { Api } from '../api.js';
import { failedWith, SlackFailure } from '../api.js';
import type { Address } from '../places.js';
import type { Content } from './content.js';

const POST_INTERVAL_MS = SECOND;
/** Slack allows short bursts, so a channel may run this far ahead of its rate: three posts at once. */
const LEAD_MS = 2 * POST_INTERVAL_MS;

type Outgoing = Address &
  Content &
  Pick<ChatPostMessageArguments, 'metadata'> & { username?: string; icon_url?: string };
type Poster = (message: Outgoing, signal?: AbortSignal) => Promise<ChatPostMessageResponse & { ts: string }>;

/** Posts at Slack's rate, which a channel shares among all its threads and personas. */
export function createPoster(api: Api): Poster {
  const settledAt = new LRUCache<string, number>({ max: 5000 });
  /** How far the channel is ahead of its rate. */
  const ahead = (channel: string): number => Math.max(0, (settledAt.get(channel) ?? 0) - performance.now());
  const putAhead = (channel: string, ms: number): void => {
    settledAt.set(channel, performance.now() + Math.max(ms, ahead(channel)));
  };

  const post: Poster = async (message, signal) => {
    const { channel } = message;
    while (ahead(channel) > LEAD_MS) await api.sleep(ahead(channel) - LEAD_MS, signal);
    signal?.throwIfAborted();
    putAhead(channel, ahead(channel) + POST_INTERVAL_MS);
    try {
      const { ts, ...posted } = await api.call((slack) => slack.chat.postMessage(message), { patienceMs: 0 });
      if (!ts) throw new SlackFailure('unsure', 'unreadable', 'Slack did not say which message it posted.');
      return { ...posted, ts };
    } catch (error) {
      // The text says the same, so a layout that Slack dislikes costs no reply.
      if (failedWith(error, 'invalid_blocks') && message.blocks.length > 0)
        return post({ ...message, blocks: [] }, signal);
      if (!(error instanceof SlackFailure) || error.retryAfterMs === undefined) throw error;
      putAhead(channel, LEAD_MS + error.retryAfterMs);
      return post(message, signal);
    }
  };
  return post;
}

/** An edit's text may have 4,000 bytes, which is less than a post's. The blocks still say all of it. */
const SHORT_TEXT = 1000;

/** False if the message has been deleted. */
export async function update(
  api: Api,
  message: Content & { channel: string; ts: string },
  signal?: AbortSignal,
): Promise<boolean> {
  const { channel, ts, text, blocks, parse } = message;
  signal?.throwIfAborted();
  try {
    await api.call((slack) => slack.chat.update({ channel, ts, text, blocks, parse }), { patienceMs: 0 });
    return true;
  } catch (error) {
    if (failedWith(error, 'message_not_found')) return false;
    if (blocks.length > 0 && failedWith(error, 'invalid_blocks'))
      return update(api, { ...message, blocks: [] }, signal);
    if (blocks.length > 0 && text.length > SHORT_TEXT && failedWith(error, 'msg_too_long'))
      return update(api, { ...message, text: clip(text, SHORT_TEXT) }, signal);
    if (!(error instanceof SlackFailure) || error.retryAfterMs === undefined) throw error;
    await api.sleep(Math.max(error.retryAfterMs, SECOND), signal);
    return update(api, message, signal);
  }
}
