import { type APIApplication, type Client, type GatewayMessageCreateDispatchData, MessageType } from 'discord.js';
import { LRUCache } from 'lru-cache';
import type { Inbox, Incoming } from '../../../src/ports/inbox.js';
import { asEdit } from '../../../src/ports/inbox.js';
import type { Places } from '../places.js';
import { incomingOf } from './incoming.js';
import { createProxies } from './proxies.js';

type Message = GatewayMessageCreateDispatchData;

/** Passes on what people write, and nothing that a bot or Discord itself does. */
export interface Messages {
  created(message: Message): Promise<void>;
  updated(message: Message): Promise<void>;
}

export function createMessages(client: Client, places: Places, inbox: Inbox, application: APIApplication): Messages {
  const proxies = createProxies();
  // What is said while a channel is being caught up on is both fetched and heard.
  const saved = new LRUCache<string, true>({ max: 2000 });

  async function read(message: Message): Promise<Incoming> {
    const place = await places.of(message, message.author);
    const guild = client.guilds.cache.get(message.guild_id ?? '');
    return incomingOf(message, place, { botId: client.user?.id, guild });
  }

  /** An answer to a slash command also has a `webhook_id`: its application's. */
  const mayBeProxy = ({ webhook_id, application_id }: Message): boolean =>
    webhook_id !== undefined && application_id !== application.id && application_id !== webhook_id;
  const isPersons = ({ author, webhook_id }: Message): boolean => !author.bot && !author.system && !webhook_id;

  /** Moderators can still write there, and the cast cannot answer. */
  function isLocked({ channel_id }: Message): boolean {
    const channel = client.channels.cache.get(channel_id);
    return Boolean(channel?.isThread() && channel.locked);
  }

  return {
    async created(message): Promise<void> {
      if (message.type !== MessageType.Default && message.type !== MessageType.Reply) return;
      if (saved.has(message.id) || isLocked(message) || !(isPersons(message) || mayBeProxy(message))) return;
      const posted = await read(message);
      if (!message.webhook_id) proxies.remember(posted);
      const incoming = message.webhook_id ? proxies.claim(posted) : posted;
      if (!incoming) return;
      await inbox.receive(incoming);
      saved.set(message.id, true);
    },

    async updated(message): Promise<void> {
      // A link preview or a pin updates a message without editing it.
      if (!message.edited_timestamp || !(isPersons(message) || proxies.wasClaimed(message.id))) return;
      const edited = await read(message);
      await inbox.edit(edited.place, edited.id, asEdit(edited));
    },
  };
}
