import { createHash } from 'node:crypto';
import type { APIMessage, RawFile } from 'discord.js';
import { RESTJSONErrorCodes as Code, escapeMarkdown, Routes } from 'discord.js';
import { LRUCache } from 'lru-cache';
import type { Place } from '../../../src/domain/place.js';
import { HOUR } from '../../../src/domain/time.js';
import type { Post } from '../../../src/ports/platform.js';
import { clip } from '../../../src/text/format.js';
import type { Caller, Context } from '../api.js';
import { DENIED, Refusal, refusedWith, reportProblem } from '../api.js';
import type { Faces } from './faces.js';
import { withReadableTables } from './tables.js';
import type { Webhook, Webhooks } from './webhooks.js';

/** The longest message. */
export const MAX_CONTENT = 2000;

/** Goes with everything that is sent or edited, so that no text can notify anyone. */
export const NO_PINGS = { allowed_mentions: { parse: [] } };

function pingsOf({ ping }: Pick<Post, 'ping'>): object {
  return ping ? { allowed_mentions: { parse: [], users: [ping.id] } } : NO_PINGS;
}

const MAX_NAME = 80;

/** Leaves room for the longest name with every character escaped, and the marks around it and the text. */
export const MAX_POST_LENGTH = MAX_CONTENT - 2 * MAX_NAME - 10;

/** Markdown that has its meaning only at the start of a line: fences, headings, quotations and lists. */
const OPENS_A_BLOCK = /^\s*(```|~~~|#|>|-#|[-*+] |\d+\. )/;

/** A post as its webhook sends it. */
export function contentOf({ text, kind, ping }: Post): string {
  if (kind === 'action') return `*${text.replaceAll('*', '').trim()}*`;
  return `${ping ? `<@${ping.id}> ` : ''}${withReadableTables(text, MAX_POST_LENGTH)}`;
}

/** A post as the bot itself sends it, with the persona's name in front. */
export function signedContentOf(post: Post): string {
  const name = escapeMarkdown(clip(post.persona.name, MAX_NAME));
  const content = contentOf(post);
  if (post.kind === 'action') return `**${name}** ${content}`;
  return `**${name}:**${OPENS_A_BLOCK.test(content) ? '\n' : ' '}${content}`;
}

/**
 * Rejects as soon as the signal is aborted, which discord.js does not while it sleeps through a rate limit.
 * The work gets a signal of its own, because discord.js never removes the listeners that it adds.
 */
export async function abortable<Result>(
  signal: AbortSignal | undefined,
  work: (signal?: AbortSignal) => Promise<Result>,
): Promise<Result> {
  if (!signal) return work();
  signal.throwIfAborted();
  const inner = new AbortController();
  const abort = (): void => inner.abort();
  signal.addEventListener('abort', abort);
  try {
    return await new Promise((resolve, reject) => {
      inner.signal.addEventListener('abort', () => reject(signal.reason));
      work(inner.signal).then(resolve, reject);
    });
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

/** One that an admin has moved to another channel no longer knows this channel's threads. */
const WEBHOOK_GONE = [Code.UnknownWebhook, Code.InvalidWebhookToken, Code.UnknownChannel];
const MAX_NONCE = 25;

export interface Posts {
  send(place: Place, post: Post, signal?: AbortSignal): Promise<string>;
  /** False if the post has been deleted. */
  edit(place: Place, postId: string, post: Post, signal?: AbortSignal): Promise<boolean>;
  /** Adds a file to a post, in place of any that it has. */
  attach(place: Place, postId: string, file: RawFile): Promise<void>;
  remove(place: Place, postId: string): Promise<boolean>;
  /** One of the webhook's posts, which it may read though the bot may not read the channel's history. */
  read(place: Place, postId: string): Promise<APIMessage | undefined>;
  /** Gets the webhook ready while a reply is being written. */
  prepare(place: Place, persona: Post['persona']): void;
}

interface BotMessage extends Pick<Post, 'key' | 'ping'> {
  content: string;
  components?: object[];
  signal?: AbortSignal;
}

/** For a few minutes, Discord answers a repeated `key` with the first message and posts nothing. */
export async function sendAsBot(
  bot: Caller,
  channelId: string,
  { content, components, key, ping, signal }: BotMessage,
): Promise<string> {
  const nonce = createHash('sha256').update(key).digest('base64url').slice(0, MAX_NONCE);
  const body = { content, components, nonce, enforce_nonce: true, ...pingsOf({ ping }) };
  try {
    return (await bot.post<APIMessage>(Routes.channelMessages(channelId), { body, signal })).id;
  } catch (error) {
    if (refusedWith(error, ...DENIED))
      error.message += ' The bot needs View Channel and Send Messages there, and must be a member of a private thread.';
    throw error;
  }
}

/** A thread or forum post is reached through its parent's webhook. */
const homeOf = (place: Place): string => place.thread?.parent ?? place.id;
const threadOf = (place: Place): Record<string, string> => (place.thread ? { thread_id: place.id } : {});

export function createPosts({ api, monitor }: Context, webhooks: Webhooks, faces: Faces): Posts {
  const refusedLooks = new LRUCache<string, true>({ max: 1000, ttl: HOUR });

  /** Undefined where there is no webhook. One that has been deleted or moved is replaced once. */
  async function withWebhook<Result>(
    place: Place,
    use: (webhook: Webhook) => Promise<Result>,
    replaced = false,
  ): Promise<Result | undefined> {
    const webhook = place.kind === 'dm' ? undefined : await webhooks.of(homeOf(place));
    if (!webhook) return undefined;
    try {
      return await use(webhook);
    } catch (error) {
      if (!refusedWith(error, ...WEBHOOK_GONE)) throw error;
      webhooks.discard(homeOf(place), webhook);
      return replaced ? undefined : withWebhook(place, use, true);
    }
  }

  async function sendAsPersona(place: Place, post: Post, signal?: AbortSignal): Promise<APIMessage | undefined> {
    const look = { username: post.persona.name, avatar_url: faces.urlOf(post.persona) };
    if (refusedLooks.has(JSON.stringify(look))) return undefined;
    const body = { ...look, content: contentOf(post), ...pingsOf(post) };
    const query = new URLSearchParams({ wait: 'true', ...threadOf(place) });
    try {
      return await withWebhook(place, async ({ id, token }) => {
        const sent = await api.webhooks.post<APIMessage>(Routes.webhook(id, token), { body, query, signal });
        if (sent.channel_id === place.id) return sent;
        await api.webhooks
          .delete(Routes.webhookMessage(id, token, sent.id))
          .catch((error) => reportProblem(monitor, 'taking back a stray post', error));
        throw new Refusal(404, Code.UnknownChannel, 'the webhook was moved');
      });
    } catch (error) {
      if (error instanceof Refusal && error.code === Code.MissingPermissions) return undefined;
      if (!refusedWith(error, Code.InvalidFormBodyOrContentType) || /\bcontent\[/.test(error.message)) throw error;
      refusedLooks.set(JSON.stringify(look), true);
      monitor.alert(
        `discord-persona:${post.persona.id}`,
        `Discord does not accept the name or avatar of the persona ${post.persona.id}, who therefore posts as the bot. ${error.message} Change it in the persona's file, or with /persona edit.`,
      );
      return undefined;
    }
  }

  /** Undefined when the post is not the webhook's. */
  function onPost<Result>(method: 'get' | 'delete', place: Place, postId: string): Promise<Result | undefined> {
    const query = new URLSearchParams(threadOf(place));
    return withWebhook(place, ({ id, token }) =>
      api.webhooks[method]<Result>(Routes.webhookMessage(id, token, postId), { query }),
    ).catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error)));
  }

  return {
    async send(place, post, signal): Promise<string> {
      faces.prepare(post.persona);
      const sent = await sendAsPersona(place, post, signal);
      return sent?.id ?? sendAsBot(api.bot, place.id, { ...post, content: signedContentOf(post), signal });
    },

    async edit(place, postId, post, signal): Promise<boolean> {
      const query = new URLSearchParams(threadOf(place));
      const body = { content: contentOf(post), ...NO_PINGS };
      const edited = await withWebhook(place, ({ id, token }) =>
        api.webhooks.patch(Routes.webhookMessage(id, token, postId), { body, query, signal }),
      ).catch((error) => (refusedWith(error, Code.UnknownMessage) ? undefined : Promise.reject(error)));
      if (edited) return true;
      // It is not the webhook's, so the bot posted it or it is gone.
      const signed = { ...body, content: signedContentOf(post) };
      return api.bot.patch(Routes.channelMessage(place.id, postId), { body: signed, signal }).then(
        () => true,
        (error) => (refusedWith(error, Code.UnknownMessage) ? false : Promise.reject(error)),
      );
    },

    async attach(place, postId, file): Promise<void> {
      const query = new URLSearchParams(threadOf(place));
      const upload = { body: { attachments: [{ id: 0, filename: file.name }], ...NO_PINGS }, files: [file] };
      const attached = await withWebhook(place, ({ id, token }) =>
        api.uploads.webhooks.patch(Routes.webhookMessage(id, token, postId), { ...upload, query }),
      ).catch((error) => (refusedWith(error, Code.UnknownMessage) ? undefined : Promise.reject(error)));
      if (attached) return;
      await api.uploads.bot
        .patch(Routes.channelMessage(place.id, postId), upload)
        .catch((error) => refusedWith(error, Code.UnknownMessage) || Promise.reject(error));
    },

    async remove(place, postId): Promise<boolean> {
      if ((await onPost('delete', place, postId)) !== undefined) return true;
      try {
        await api.bot.delete(Routes.channelMessage(place.id, postId));
        return true;
      } catch (error) {
        if (error instanceof Refusal) return error.code === Code.UnknownMessage;
        throw error;
      }
    },

    read: (place, postId) => onPost('get', place, postId),

    prepare(place, persona): void {
      faces.prepare(persona);
      // The post that follows asks again, and reports any failure.
      if (place.kind !== 'dm') webhooks.of(homeOf(place)).catch(() => undefined);
    },
  };
}
