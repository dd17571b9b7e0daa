import { z } from 'zod';
import { channel as channelCommand, MODE_MEANING } from '../../../commands/channel.js';
import { type ChannelSettings, FLAGS, type Flag, type Mode, newChannel, PACINGS } from '../../domain/channel.js';
import { channelKey, LOCAL_SPACE } from '../../domain/place.js';
import type { ListedChannel } from '../../ports/platform.js';
import { isReadableBy } from '../../privacy/audience.js';
import { settingsOf } from '../../store/channels.js';
import { type ChannelList, channelList } from '../channel-list.js';
import { channelContext, endpoint, HttpError, runCommand, type Session } from '../endpoint.js';

/** Discord allows a server no more. */
const MOST_AT_ONCE = 500;

export interface ChannelView extends ChannelSettings, Omit<ListedChannel, 'place'> {
  id: string;
  cast: string;
  /** 0 if the cast has seen no message there. */
  lastAt: number;
}

export interface ChannelsView {
  channels: ChannelView[];
  problem?: string;
  modes: Record<Mode, string>;
  pacings: readonly string[];
  casts: string[];
  flags: Record<Flag, string>;
}

/** The local space's channels are all the operator's, and a person's DM space is all theirs. */
export async function readableChannels(session: Session): Promise<ChannelList> {
  const { actor, space } = session;
  const list = await channelList(session);
  if (space.id === LOCAL_SPACE || space.id.endsWith(`:dm:${actor.id}`)) return list;
  return { ...list, channels: list.channels.filter(({ place }) => isReadableBy(actor, place)) };
}

export const channels = endpoint(z.object({}), async (session): Promise<ChannelsView> => {
  const { core } = session;
  const { channels, problem } = await readableChannels(session);
  const rows = await core.store.channels.find({ id: { in: channels.map(({ place }) => channelKey(place)) } });
  const stored = new Map(rows.map((row) => [row.id, row]));
  const views = channels.map(({ place, ...listed }): ChannelView => {
    const channel = stored.get(channelKey(place)) ?? newChannel(place);
    const cast = core.casts.idOf(session.space, channel.cast);
    return { id: place.id, ...listed, cast, lastAt: channel.seenUntil, ...settingsOf(core.policy, channel) };
  });
  views.sort((a, b) => b.lastAt - a.lastAt || a.name.localeCompare(b.name, 'en', { numeric: true }));
  const casts = core.casts.idsIn(session.space);
  return { channels: views, problem, casts, modes: MODE_MEANING, pacings: PACINGS, flags: FLAGS };
});

export const changeChannels = endpoint(
  z.object({ channels: z.array(z.string()).min(1).max(MOST_AT_ONCE), changes: z.record(z.string(), z.string()) }),
  async (session, { channels: ids, changes }): Promise<{ warnings: string[] }> => {
    const chosen = (await readableChannels(session)).channels.filter(({ place }) => ids.includes(place.id));
    if (chosen.length < new Set(ids).size) throw new HttpError(404, 'There is no such channel here. Reload the page.');
    const warnings = chosen.map(async ({ place, name }) => {
      const context = await channelContext(session, place);
      await runCommand(context, channelCommand, changes);
      return context.warnings.map((warning) => `#${name}: ${warning}`);
    });
    return { warnings: (await Promise.all(warnings)).flat() };
  },
);
