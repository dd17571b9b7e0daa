import { z } from 'zod';
import { channel as channelCommand, MODE_MEANING } from '../../../commands/channel.js';
import { type Channel, type ChannelSettings, FLAGS, type Flag, type Mode, PACINGS } from '../../domain/channel.js';
import { channelKey, LOCAL_SPACE, parentKey } from '../../domain/place.js';
import { isShownTo } from '../../privacy/audience.js';
import { settingsOf } from '../../store/channels.js';
import { channelName } from '../channel-names.js';
import { inChannel, runCommand } from '../commands.js';
import { endpoint, Refusal, type Visit } from '../endpoint.js';

const LOOKED_AT = 300;
const LISTED = 40;

export interface ChannelView extends ChannelSettings {
  id: string;
  name: string;
  cast: string;
  /** 0 if nobody has written there. */
  lastAt: number;
}

export interface ChannelsView {
  channels: ChannelView[];
  modes: Record<Mode, string>;
  pacings: readonly string[];
  casts: string[];
  flags: Record<Flag, string>;
}

/** The local ones are the operator's. */
function isListed({ actor }: Visit, { place, space }: Channel): boolean {
  return !place.thread && (isShownTo(actor, place) || space === LOCAL_SPACE);
}

async function recentChannels(visit: Visit): Promise<Channel[]> {
  const {
    core: { store },
    space,
  } = visit;
  const latest = { orderBy: ['seenUntil'], descending: true, limit: LOOKED_AT } as const;
  const recent = await store.channels.find({ space: space.id }, latest);
  const parentIds = new Set(recent.flatMap(({ place }) => parentKey(place) ?? []));
  const parents = await store.channels.find({ id: { in: [...parentIds] } });
  const unique = new Map([...recent, ...parents].map((channel) => [channel.id, channel]));
  return [...unique.values()].filter((channel) => isListed(visit, channel)).slice(0, LISTED);
}

export const channels = endpoint(z.object({}), async (visit): Promise<ChannelsView> => {
  const { core } = visit;
  const views = (await recentChannels(visit)).map(async (channel) => ({
    id: channel.place.id,
    name: await channelName(core, channel.place),
    cast: core.casts.original(channel.cast).id,
    lastAt: channel.seenUntil,
    ...settingsOf(core.policy, channel),
  }));
  const casts = core.casts.all().map(({ id }) => id);
  return { casts, channels: await Promise.all(views), modes: MODE_MEANING, pacings: PACINGS, flags: FLAGS };
});

export const changeChannel = endpoint(
  z.object({ channel: z.string(), changes: z.record(z.string(), z.string()) }),
  async (visit, { channel: id, changes }) => {
    const channel = await visit.core.store.channels.get(channelKey({ space: visit.space.id, id }));
    if (channel?.space !== visit.space.id || !isListed(visit, channel))
      throw new Refusal(404, 'There is no such channel here.');
    await runCommand(await inChannel(visit, channel.place), channelCommand, changes);
    return {};
  },
);
