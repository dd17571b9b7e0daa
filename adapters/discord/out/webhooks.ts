import { type APIWebhook, RESTJSONErrorCodes as Code, Routes } from 'discord.js';
import { LRUCache } from 'lru-cache';
import { MINUTE } from '../../../src/domain/time.js';
import type { Context } from '../api.js';
import { Refusal, refusedWith, retried } from '../api.js';
import { oldestFirst } from '../history.js';

/** How long a channel goes without a webhook before Discord is asked again. */
const ASK_AGAIN_AFTER = MINUTE;
const NAME = 'Coterie';

const REMEDIES: Record<string, string> = {
  [Code.MaximumNumberOfWebhooksReached]: "Delete one of its 15 webhooks in the channel's settings, under Integrations.",
  [Code.MaximumNumberOfWebhooksPerGuildReached]: "Delete some of the server's webhooks, under Integrations.",
  [Code.MissingPermissions]: 'Give the bot the Manage Webhooks permission there.',
  [Code.MissingAccess]: 'Give the bot the View Channel and Manage Webhooks permissions there.',
};

export interface Webhook {
  id: string;
  token: string;
}

export interface Webhooks {
  /** The channel's webhook, made if need be. Undefined where none can be had. */
  of(channelId: string): Promise<Webhook | undefined>;
  /** Discord no longer knows it, and punishes those who keep trying. */
  discard(channelId: string, webhook: Webhook): void;
}

interface Entry {
  /** Shared by all who ask, so that posts that race make one webhook. */
  lookup: Promise<Webhook | undefined>;
  webhook?: Webhook;
  staleAt?: number;
}

export function createWebhooks({ api, monitor, application }: Context): Webhooks {
  const entries = new LRUCache<string, Entry>({ max: 10_000 });

  /** The oldest of ours, which every process agrees on. */
  async function find(channelId: string, caller = api.bot): Promise<Webhook | undefined> {
    const [{ id: ours }, all] = await Promise.all([
      application(),
      caller.get<APIWebhook[]>(Routes.channelWebhooks(channelId)),
    ]);
    const [oldest] = all.filter((hook) => hook.application_id === ours && hook.token).sort(oldestFirst);
    return oldest?.token ? { id: oldest.id, token: oldest.token } : undefined;
  }

  /** Another process may be doing the same for one of the channel's threads. The earlier webhook stays. */
  async function create(channelId: string): Promise<Webhook> {
    let made: Webhook;
    try {
      made = await api.bot.post<Webhook>(Routes.channelWebhooks(channelId), { body: { name: NAME } });
    } catch (error) {
      const tookLastSlot = refusedWith(error, Code.MaximumNumberOfWebhooksReached) && (await find(channelId));
      return tookLastSlot || Promise.reject(error);
    }
    // A spare webhook does no harm, so this tidying is not worth a wait or a failure.
    const oldest = await find(channelId, api.spare).catch(() => undefined);
    if (!oldest || oldest.id === made.id) return { id: made.id, token: made.token };
    await api.webhooks.delete(Routes.webhook(made.id, made.token)).catch(() => undefined);
    return oldest;
  }

  async function obtain(channelId: string): Promise<Webhook | undefined> {
    try {
      return await retried(async () => (await find(channelId)) ?? create(channelId), { attempts: 2 });
    } catch (error) {
      if (!(error instanceof Refusal) || error.status === 401 || error.code === Code.UnknownChannel) throw error;
      monitor.alert(
        `discord-webhook:${channelId}`,
        `The cast has no webhook in the Discord channel ${channelId}, so it posts there as the bot, with each persona's name in front. ${error.message} ${REMEDIES[error.code] ?? ''}`,
      );
      return undefined;
    }
  }

  return {
    of(channelId): Promise<Webhook | undefined> {
      const known = entries.get(channelId);
      if (known && performance.now() < (known.staleAt ?? Number.POSITIVE_INFINITY)) return known.lookup;
      const entry: Entry = { lookup: obtain(channelId) };
      entries.set(channelId, entry);
      entry.lookup.then(
        (webhook) => Object.assign(entry, webhook ? { webhook } : { staleAt: performance.now() + ASK_AGAIN_AFTER }),
        () => entries.delete(channelId),
      );
      return entry.lookup;
    },

    discard(channelId, { id }): void {
      if (entries.get(channelId)?.webhook?.id === id) entries.delete(channelId);
    },
  };
}
