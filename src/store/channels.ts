import type { Channel, ChannelSettings, ChannelState, Mode } from '../domain/channel.js';
import { allFlagsBut, newChannel } from '../domain/channel.js';
import type { ConversationState } from '../domain/conversation.js';
import { stateWithout } from '../domain/conversation.js';
import type { Place } from '../domain/place.js';
import { channelKey, LOCAL_SPACE, parentKey } from '../domain/place.js';
import type { Policy } from '../domain/policy.js';
import { turnKey } from '../domain/turn.js';
import type { Services, Store } from './store.js';

export function servesSpace(policy: Pick<Policy, 'spaces' | 'dms'>, space: string): boolean {
  if (space === LOCAL_SPACE) return true;
  const [, serverId] = space.split(':');
  // A person's Discord DMs belong to no server, so `servesPerson` has the last word on them.
  if (serverId === 'dm') return policy.dms;
  return policy.spaces?.some((id) => id === serverId || id === space) ?? true;
}

/** Whether the operator lets the cast be here at all. */
export function serves(policy: Policy, { space, kind }: Place): boolean {
  return servesSpace(policy, space) && (kind !== 'dm' || policy.dms || space === LOCAL_SPACE);
}

function defaultMode(place: Place): Mode {
  return place.kind === 'dm' || place.space === LOCAL_SPACE ? 'dedicated' : 'named';
}

export function settingsOf(policy: Policy, channel: Channel, parent?: Channel): ChannelSettings {
  return {
    mode: policy.mode ?? channel.mode ?? parent?.mode ?? defaultMode(channel.place),
    pacing: channel.pacing ?? parent?.pacing ?? policy.pacing,
    eagerness: channel.eagerness ?? parent?.eagerness ?? 'usual',
    flags: allFlagsBut(channel.flagsOff ?? parent?.flagsOff ?? []),
  };
}

/** Null stands for the operator's default. */
export function castNameOf(channel: Channel, parent?: Channel): string | null {
  return channel.cast ?? parent?.cast ?? null;
}

/** The ids of those of its cast whom a channel has chosen. Null or empty stands for all. */
export function personasOf(channel: Channel, parent?: Channel): string[] | null {
  return channel.personas ?? (channel.cast === null ? (parent?.personas ?? null) : null);
}

export async function loadParent(store: Store, place: Place): Promise<Channel | undefined> {
  const key = parentKey(place);
  return key ? store.channels.get(key) : undefined;
}

export function threadsOf(store: Store, channel: string): Promise<Channel[]> {
  return store.channels.find({ parent: channel });
}

export interface LoadedChannel {
  channel: Channel;
  /** False for a channel in which nothing has been kept yet. */
  stored: boolean;
  parent: Channel | undefined;
  settings: ChannelSettings;
  castName: string | null;
}

export async function loadChannel({ store, policy }: Services, place: Place): Promise<LoadedChannel> {
  const [found, parent] = await Promise.all([store.channels.get(channelKey(place)), loadParent(store, place)]);
  const channel = found ?? newChannel(place);
  const settings = settingsOf(policy, channel, parent);
  return { channel, stored: found !== undefined, parent, settings, castName: castNameOf(channel, parent) };
}

export async function changeChannel(store: Store, place: Place, changes: Partial<Channel>): Promise<void> {
  await store.channels.insert(newChannel(place));
  await store.channels.patch({ id: channelKey(place) }, changes);
}

/** Changes a channel's room, and the room and course that a turn in progress there will leave behind. */
export async function reviseChannelState(
  store: Store,
  id: string,
  change: (room: ChannelState) => ChannelState,
  changeConversation: (course: ConversationState) => ConversationState = (course) => course,
): Promise<void> {
  for (;;) {
    const channel = await store.channels.get(id);
    if (!channel) return;
    const turn = await store.turns.get(turnKey(id, channel.turns + 1));
    const { turns, roomRevision } = channel;
    if (turn?.after) {
      const revised = { room: change(turn.after.room), course: changeConversation(turn.after.course) };
      const after = { ...turn.after, ...revised, roomRevision: turn.after.roomRevision + 1 };
      await store.turns.patch({ id: turn.id }, { after });
    }
    const changes = { room: change(channel.room), roomRevision: roomRevision + 1 };
    if (await store.channels.patch({ id, turns, roomRevision }, changes)) return;
  }
}

/** Takes people out of what routing remembers of a channel. */
export function removeFromChannelState(store: Store, channel: string, people: readonly string[]): Promise<void> {
  const without = (room: ChannelState): ChannelState => ({
    ...room,
    people: room.people.filter(({ id }) => !people.includes(id)),
    recentAuthors: room.recentAuthors.filter((id) => !people.includes(id)),
    exchanges: room.exchanges.filter(({ person }) => !people.includes(person)),
  });
  return reviseChannelState(store, channel, without, (course) => stateWithout(course, people));
}
