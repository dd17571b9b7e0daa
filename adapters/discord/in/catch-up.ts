import { ChannelType, type GatewayGuildCreateDispatchData } from 'discord.js';
import pLimit from 'p-limit';
import type { Place } from '../../../src/domain/place.js';
import type { Inbox } from '../../../src/ports/inbox.js';
import { retryUntilStopped } from '../../../src/turn/catch-up.js';
import type { Lanes } from '../../../src/util/async.js';
import { type Context, PLATFORM, reportProblem } from '../api.js';
import { messagesSince, timeOf } from '../history.js';
import type { Places, Whereabouts } from '../places.js';
import type { Channels } from './channels.js';
import type { Messages } from './messages.js';

const CHANNELS_AT_ONCE = 4;
const RECENT_PLACES = 1000;
const DMS = 'dms';
const WITHOUT_MESSAGES = [ChannelType.GuildCategory, ChannelType.GuildForum, ChannelType.GuildMedia];

/** A channel where messages may have been missed. */
interface Gap extends Whereabouts {
  place(): Promise<Place>;
  /** Nothing was missed after this time. */
  until: number;
}

/** The gaps that one gateway session left in a server or in the DMs, by channel, until each is filled. */
type Backlog = Promise<Map<string, Gap>>;

/** A new gateway session, unlike a resumed one, does not replay what was said while the bot was away. */
export interface CatchUp {
  server(guild: GatewayGuildCreateDispatchData): void;
  dms(): void;
  /** Hands over a live event after all that came before it in its channel, whether live or missed. */
  inOrder(where: Whereabouts, handOver: () => Promise<void>): void;
}

interface Parts {
  inbox: Inbox;
  places: Places;
  messages: Messages;
  channels: Channels;
  lanes: Lanes;
  /** Once aborted, no further channel is begun. */
  stopping: AbortSignal;
}

export function createCatchUp(
  { api, monitor }: Context,
  { inbox, places, messages, channels: changes, lanes, stopping: signal }: Parts,
): CatchUp {
  const backlogs = new Map<string, Backlog>();
  const limit = pLimit(CHANNELS_AT_ONCE);

  const failed = (error: unknown): void => reportProblem(monitor, 'catching up', error);

  /** While stopping, a failure holds back the live events too: the next process then finds the gap as it was. */
  function giveUp(error: unknown): undefined {
    if (signal.aborted) throw error;
    failed(error);
  }

  async function fetchMissed({ channel_id, guild_id, place, until }: Gap): Promise<void> {
    // The gateway lists such channels too, and Discord bans an address that collects too many 403s.
    if (places.isHidden(channel_id)) return;
    await changes.settled(guild_id);
    const since = await inbox.missedSince(await place());
    if (since === undefined || until < since) return;
    let count = 0;
    for await (const message of messagesSince(api.bot, channel_id, since)) {
      await messages.created({ ...message, guild_id }).catch(failed);
      count++;
    }
    if (count > 0) monitor.event('caughtUp', { platform: PLATFORM, channel: channel_id, messages: count });
  }

  /** Runs in the channel's lane, for the sweep or for a live event, whichever comes first. */
  async function fill(backlog: Backlog | undefined, channelId: string): Promise<void> {
    const gaps = await backlog;
    const gap = gaps?.get(channelId);
    if (gap) await retryUntilStopped(signal, () => fetchMissed(gap)).catch(giveUp);
    gaps?.delete(channelId);
  }

  async function sweep(key: string, gaps: Promise<Gap[]>): Promise<void> {
    const backlog: Backlog = gaps.then((list) => new Map(list.map((gap) => [gap.channel_id, gap])));
    backlogs.set(key, backlog);
    for (const channelId of (await backlog).keys()) {
      limit(() => (signal.aborted ? undefined : lanes.run(channelId, () => fill(backlog, channelId)))).catch(failed);
    }
  }

  async function recentDms(): Promise<Gap[]> {
    const recent = await retryUntilStopped(signal, () => inbox.recentPlaces(PLATFORM, RECENT_PLACES)).catch(giveUp);
    const dms = recent?.filter(({ kind }) => kind === 'dm') ?? [];
    return dms.map((place) => ({ channel_id: place.id, until: Number.POSITIVE_INFINITY, place: async () => place }));
  }

  return {
    server({ id: guild_id, channels = [], threads = [] }): void {
      const gaps = [...channels, ...threads].flatMap((channel): Gap[] => {
        const newestId = 'last_message_id' in channel ? channel.last_message_id : undefined;
        if (newestId === null || WITHOUT_MESSAGES.includes(channel.type)) return [];
        const where = { channel_id: channel.id, guild_id };
        return [{ ...where, until: newestId ? timeOf(newestId) : Date.now(), place: () => places.of(where) }];
      });
      void sweep(guild_id, Promise.resolve(gaps));
    },

    dms: () => void sweep(DMS, recentDms()).catch(failed),

    inOrder({ channel_id, guild_id }, handOver): void {
      const backlog = backlogs.get(guild_id ?? DMS);
      lanes
        .run(channel_id, () =>
          fill(backlog, channel_id)
            .then(() => changes.settled(guild_id))
            .then(handOver),
        )
        .catch((error) => reportProblem(monitor, 'handling an event', error));
    },
  };
}
