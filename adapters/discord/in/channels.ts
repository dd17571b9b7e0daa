import { ChannelType, type Client } from 'discord.js';
import type { Lanes } from '../../../src/lanes.js';
import type { Inbox } from '../../../src/ports/inbox.js';
import { type Context, reportProblem } from '../context.js';
import { type Mention, serverPlace, unseenPlace } from '../places.js';

/** Tells the inbox of what happens to channels themselves, without waiting for someone to write in them. */
export interface Channels {
  /** Who can see this channel, or with none named any channel of the server, may have changed. */
  changed(guildId: string, channelId?: string): void;
  deleted(guildId: string, channel: Mention): void;
}

export function createChannels({ monitor }: Context, client: Client, inbox: Inbox, lanes: Lanes): Channels {
  /** A lane begins its task after discord.js has put the event into its cache. */
  function inLane(key: string, task: () => Promise<void>): void {
    lanes.run(key, task).catch((error) => reportProblem(monitor, 'following a channel', error));
  }

  async function handOverPrivate(guildId: string, channelId: string | undefined): Promise<void> {
    for (const channel of client.guilds.cache.get(guildId)?.channels.cache.values() ?? []) {
      if (channel.isThread() || channel.type === ChannelType.GuildCategory) continue;
      const place = (channelId ?? channel.id) === channel.id ? serverPlace(channel) : undefined;
      // One that has become public can wait for its next message.
      if (place?.kind === 'private') await inbox.changePlace(place);
    }
  }

  return {
    // One lane for all servers, so that a start does not flood the store.
    changed: (guildId, channelId) => inLane('channels', () => handOverPrivate(guildId, channelId)),
    deleted: (guildId, channel) => inLane(channel.id, () => inbox.removePlace(unseenPlace(guildId, channel))),
  };
}
