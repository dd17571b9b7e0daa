import type { APIChannel, APIGuild, APIMessage, Client } from 'discord.js';
import { RESTJSONErrorCodes as Code, MessageType, Routes } from 'discord.js';
import { LRUCache } from 'lru-cache';
import type { Place } from '../../src/domain/place.js';
import { MINUTE } from '../../src/domain/time.js';
import type { Incoming } from '../../src/ports/inbox.js';
import type { Platform } from '../../src/ports/platform.js';
import type { Context } from './api.js';
import { DENIED, Refusal, refusedWith } from './api.js';
import { latestMessages } from './history.js';
import { incomingOf } from './in/incoming.js';
import { isOurs } from './out/find-posts.js';
import { serverOf } from './places.js';

/** What people and bots write. The rest are Discord's own lines, such as "pinned a message". */
export const WRITTEN = [
  MessageType.Default,
  MessageType.Reply,
  MessageType.ChatInputCommand,
  MessageType.ContextMenuCommand,
];

type Reads = Required<Pick<Platform, 'history' | 'fetchMessage' | 'heading' | 'localeOf' | 'spaceName'>>;

/** What a member sees in a channel. `gateway` gives this process's client, if it has one, whose cache spares requests. */
export function createScrollback({ api, monitor, application }: Context, gateway: () => Client | undefined): Reads {
  const described = new LRUCache<`/${string}`, Partial<APIChannel & APIGuild & { topic: string | null }>>({
    max: 2000,
    ttl: 5 * MINUTE,
    allowStale: true,
    ignoreFetchAbort: true,
    fetchMethod: (route) => api.spare.get<object>(route).catch(() => ({})),
  });

  async function read(messages: APIMessage[], place: Place): Promise<Incoming[]> {
    const ours = await application();
    const guild = gateway()?.guilds.cache.get(serverOf(place.space) ?? '');
    return messages
      .filter((message) => WRITTEN.includes(message.type) && !isOurs(message, ours))
      .map((message) => incomingOf(message, place, { botId: ours.bot?.id ?? ours.id, guild }));
  }

  async function fetchMessage(place: Place, id: string): Promise<Incoming | undefined> {
    const message = await api.bot
      .get<APIMessage>(Routes.channelMessage(place.id, id))
      .catch((error) => (refusedWith(error, Code.UnknownMessage, ...DENIED) ? undefined : Promise.reject(error)));
    return message && (await read([message], place))[0];
  }

  async function describe(id: string): Promise<{ name?: string | null; topic?: string | null }> {
    const channel = gateway()?.channels.cache.get(id);
    return channel && 'name' in channel ? channel : ((await described.fetch(Routes.channel(id))) ?? {});
  }

  return {
    fetchMessage,

    async history(place, range) {
      const { thread, ...parent } = place;
      const [{ messages, more }, root] = await Promise.all([
        latestMessages(api.bot, place.id, range),
        thread?.root ? fetchMessage({ ...parent, id: thread.parent }, thread.root) : undefined,
      ]);
      if (messages.length > 0) return { messages: [...(root ? [root] : []), ...(await read(messages, place))], more };
      // The message that is being answered is there, so an empty channel is one that the bot may not read.
      monitor.alert(
        `discord-history:${place.id}`,
        `The cast sees little of what was said in the Discord channel ${place.id}. Give the bot the Read Message History permission there.`,
      );
      throw new Refusal(403, Code.MissingPermissions, 'the history is closed to the bot');
    },

    async heading({ id, thread }) {
      const [own, parent] = await Promise.all([describe(id), thread && describe(thread.parent)]);
      return {
        name: own.name ?? undefined,
        topic: (parent ?? own).topic ?? undefined,
        parentName: parent?.name ?? undefined,
      };
    },

    async spaceName(space) {
      const id = serverOf(space);
      return id ? ((await described.fetch(Routes.guild(id)))?.name ?? undefined) : 'Direct messages';
    },

    async localeOf({ space }) {
      const id = serverOf(space);
      if (!id) return {};
      const known = gateway()?.guilds.cache.get(id)?.preferredLocale;
      return { language: known ?? (await described.fetch(Routes.guild(id)))?.preferred_locale };
    },
  };
}
