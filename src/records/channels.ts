import type { Core, Policy } from '../core.js';
import { allFlagsBut, type Channel, type Conduct, type Mode, newChannel } from '../domain/channel.js';
import { channelKey, LOCAL_SPACE, type Place, parentKey } from '../domain/place.js';
import type { Store } from '../store/store.js';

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

/** With COTERIE_SPACES set, a DM that belongs to no space is served only for a member of one of those. */
export async function servesPerson(core: Core, { platform: name, space }: Place, person: string): Promise<boolean> {
  const { spaces } = core.policy;
  const { isMember } = core.platform(name);
  if (!spaces || !isMember || !space.startsWith(`${name}:dm:`) || spaces.includes(space)) return true;
  for (const id of spaces) if (await isMember(id.includes(':') ? id : `${name}:${id}`, person)) return true;
  return false;
}

function defaultMode(place: Place): Mode {
  return place.kind === 'dm' || place.space === LOCAL_SPACE ? 'dedicated' : 'named';
}

export function conductOf(policy: Policy, channel: Channel, parent?: Channel): Conduct {
  return {
    mode: policy.mode ?? channel.mode ?? parent?.mode ?? defaultMode(channel.place),
    pacing: channel.pacing ?? parent?.pacing ?? policy.pacing,
    flags: allFlagsBut(channel.flagsOff ?? parent?.flagsOff ?? []),
  };
}

/** Null stands for the operator's default. */
export function castNameOf(channel: Channel, parent?: Channel): string | null {
  return channel.cast ?? parent?.cast ?? null;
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
  conduct: Conduct;
  castName: string | null;
}

export async function loadChannel({ store, policy }: Core, place: Place): Promise<LoadedChannel> {
  const [found, parent] = await Promise.all([store.channels.get(channelKey(place)), loadParent(store, place)]);
  const channel = found ?? newChannel(place);
  const conduct = conductOf(policy, channel, parent);
  return { channel, stored: found !== undefined, parent, conduct, castName: castNameOf(channel, parent) };
}

export async function changeChannel(store: Store, place: Place, changes: Partial<Channel>): Promise<void> {
  await store.channels.insert(newChannel(place));
  await store.channels.patch({ id: channelKey(place) }, changes);
}
