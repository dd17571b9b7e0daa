import type { Client } from 'discord.js';
import { ChannelType, type GatewayReadyDispatchData, ShardClientUtil } from 'discord.js';
import type { Inbox } from '../../../src/ports/inbox.js';
import { retryUntilStopped } from '../../../src/turn/catch-up.js';
import type { Lanes } from '../../../src/util/async.js';
import type { Context } from '../api.js';
import { PLATFORM, reportProblem } from '../api.js';
import type { Mention } from '../places.js';
import { serverOf, serverPlace, serverSpace, unseenPlace } from '../places.js';

/** Tells the inbox of what happens to servers and channels themselves, without waiting for someone to write in them. */
export interface Channels {
  /** A new session lists every server that the bot is still in. */
  ready(session: GatewayReadyDispatchData): void;
  joined(guildId: string): void;
  left(guildId: string): void;
  /** Who can see this channel, or with none named any channel of the server, may have changed. */
  changed(guildId: string, channelId?: string): void;
  deleted(guildId: string, channel: Mention): void;
  /** Resolves once the inbox knows all that has been heard of a server, or with none named, of the session. */
  settled(guildId?: string): Promise<void>;
}

interface Parts {
  client: Client;
  inbox: Inbox;
  lanes: Lanes;
  stopping: AbortSignal;
}

export function createChannels({ monitor }: Context, { client, inbox, lanes, stopping }: Parts): Channels {
  const latest = new Map<string | undefined, Promise<void>>();
  const failed = (error: unknown): void => reportProblem(monitor, 'following a channel', error);

  /** All servers share one lane, so that a start does not flood the store. It begins a task after discord.js has cached the event. */
  function tell(guildId: string | undefined, task: () => Promise<void>): void {
    latest.set(guildId, lanes.run('channels', () => retryUntilStopped(stopping, task)).catch(failed));
  }

  function changed(guildId: string, channelId?: string): void {
    tell(guildId, () => {
      const channels = [...(client.guilds.cache.get(guildId)?.channels.cache.values() ?? [])];
      const wanted = channels.filter(({ id, type }) => (channelId ?? id) === id && type !== ChannelType.GuildCategory);
      return inbox.changePlaces(wanted.filter((channel) => !channel.isThread()).map((channel) => serverPlace(channel)));
    });
  }

  return {
    ready({ guilds, shard: [shard, shards] = [0, 1] }): void {
      const hasLeft = (space: string): boolean => {
        const id = serverOf(space);
        return (
          id !== undefined &&
          ShardClientUtil.shardIdForGuildId(id, shards) === shard &&
          !guilds.some((guild) => guild.id === id)
        );
      };
      tell(undefined, () => inbox.reconnected(PLATFORM, hasLeft));
    },
    joined(guildId): void {
      tell(guildId, () => inbox.joined(serverSpace(guildId)));
      changed(guildId);
    },
    left: (guildId) => tell(guildId, () => inbox.left(serverSpace(guildId))),
    changed,
    deleted: (guildId, channel) =>
      void lanes.run(channel.id, () => inbox.removePlace(unseenPlace(guildId, channel))).catch(failed),
    settled: async (guildId) => latest.get(guildId),
  };
}
