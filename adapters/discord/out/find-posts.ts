import { createHash } from 'node:crypto';
import { type APIApplication, type APIMessage, Routes } from 'discord.js';
import { LRUCache } from 'lru-cache';
import type { Place } from '../../../src/domain/place.js';
import type { Platform } from '../../../src/ports/platform.js';
import type { Context } from '../api.js';
import { DENIED, refusedWith } from '../api.js';
import { messagesSince, oldestFirst, timeOf } from '../history.js';
import type { Posts } from './posts.js';
import { contentOf, signedContentOf } from './posts.js';

/** One of our own messages, without its text. */
interface Trace {
  id: string;
  fingerprint: string;
}

/** The cast's latest posts as the gateway reported them, for channels whose history the bot may not read. */
export interface Echoes {
  hear(message: APIMessage): void;
  all(): Trace[];
}

/** Discord tidies white space, and reduces a custom emoji that the sender may not use to its name. */
function fingerprint(channelId: string, webhookName: string | null, content: string): string {
  const plain = `${webhookName ?? ''}:${content}`.replace(/<a?(:\w+:)\d+>/g, '$1').replace(/\s+/g, '');
  return createHash('sha256').update(`${channelId}:${plain}`).digest('base64url');
}

function traceOf({ id, channel_id, webhook_id, author, content }: APIMessage): Trace {
  return { id, fingerprint: fingerprint(channel_id, webhook_id ? author.username : null, content) };
}

export function isOurs(message: APIMessage, { id, bot }: APIApplication): boolean {
  return message.webhook_id ? message.application_id === id : message.author.id === (bot?.id ?? id);
}

export function createEchoes(): Echoes {
  const traces = new LRUCache<string, Trace>({ max: 2000 });
  return {
    hear: (message) => void traces.set(message.id, traceOf(message)),
    all: () => [...traces.values()],
  };
}

export function createFindPosts(context: Context, posts: Posts, echoes: Echoes): Platform['findPosts'] {
  const { api, monitor, application } = context;

  /** Undefined if the history is closed to the bot, which Discord shows as a channel with nothing in it. */
  async function fromHistory(place: Place, since: number): Promise<Trace[] | undefined> {
    const ours = await application();
    const traces: Trace[] = [];
    let readable = false;
    for await (const message of messagesSince(api.bot, place.id, since)) {
      readable = true;
      if (isOurs(message, ours)) traces.push(traceOf(message));
    }
    const query = new URLSearchParams({ limit: '1' });
    readable ||= (await api.bot.get<APIMessage[]>(Routes.channelMessages(place.id), { query })).length > 0;
    return readable ? traces : undefined;
  }

  /** What this process heard, and the channel's newest message, which is all that a worker can find out. */
  async function withoutHistory(place: Place, since: number): Promise<Trace[]> {
    const { last_message_id: last } = await api.bot.get<{ last_message_id?: string | null }>(Routes.channel(place.id));
    const heard = echoes.all().filter(({ id }) => timeOf(id) >= since);
    if (!last || timeOf(last) < since || heard.some(({ id }) => id === last)) return heard;
    const newest = await posts.read(place, last);
    if (newest) return [...heard, traceOf(newest)];
    monitor.alert(
      `discord-history:${place.id}`,
      `The bot cannot look for its own posts in the Discord channel ${place.id}, so a reply may appear twice when Discord fails. Give it the Read Message History permission there.`,
    );
    return heard;
  }

  return async (place, post, since) => {
    // The chat of a voice channel is refused outright to a bot that may not connect to it.
    const history = await fromHistory(place, since).catch((error) =>
      refusedWith(error, ...DENIED) ? undefined : Promise.reject(error),
    );
    const wanted = [
      fingerprint(place.id, post.persona.name, contentOf(post)),
      fingerprint(place.id, null, signedContentOf(post)),
    ];
    const traces = history ?? (await withoutHistory(place, since));
    const found = traces.filter((trace) => wanted.includes(trace.fingerprint));
    return found.sort(oldestFirst).map(({ id }) => id);
  };
}
