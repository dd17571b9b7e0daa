// A persona sees what a member can see by scrolling up, less what Coterie has been told to forget or not to hear.

import type { Core } from '../core/core.js';
import type { TurnContext } from '../core/turn.js';
import type { Channel } from '../domain/channel.js';
import { historySince } from '../domain/channel.js';
import { IDLE_LIMIT } from '../domain/conversation.js';
import type { Message } from '../domain/message.js';
import { digest } from '../domain/place.js';
import { DAY } from '../domain/time.js';
import { loadParent, settingsOf } from '../store/channels.js';
import { retentionOf } from '../store/spaces.js';
import { erasedAmong } from './tombstones.js';

/** What a prompt could show, by where it comes from. */
export interface Candidates {
  /** Stored: the open conversation. */
  current: Message[];
  /** Stored: talk around the cast in this channel. */
  overheard: Message[];
  /** Stored: conversations that have ended, and a thread's root. */
  earlier: Message[];
  /** Only the platform has these. */
  fetched: (Message & { byBot?: boolean })[];
}

function proxyKey(space: string, name: string): string {
  return `proxy/${digest(JSON.stringify([space, name]))}`;
}

/**
 * In the platform's history, a proxy's repost looks like a bot's post, and nothing says whose erasures apply to it.
 * So posts under a name that a proxy has used are never taken from there.
 */
export async function markProxyName({ store, clock }: Core, space: string, name: string): Promise<void> {
  await store.marks.insert({ id: proxyKey(space, name), at: clock.now(), expiresAt: null });
}

async function proxied({ store }: Core, fetched: Candidates['fetched']): Promise<Message[]> {
  const posts = fetched
    .filter(({ byBot }) => byBot)
    .map((post) => ({ post, key: proxyKey(post.space, post.authorName) }));
  if (posts.length === 0) return [];
  const marks = await store.marks.find({ id: { in: [...new Set(posts.map(({ key }) => key))] } });
  return posts.filter(({ key }) => marks.some(({ id }) => id === key)).map(({ post }) => post);
}

/** Nothing from before this is shown, of a message in the channel or in its parent. */
function startOfHistory({ core, channel }: TurnContext, parent: Channel | undefined): (message: Message) => number {
  const since = Math.max(historySince(channel), parent ? historySince(parent) : 0);
  const parentIsOff = parent && settingsOf(core.policy, parent).mode === 'off';
  return (message) => (parentIsOff && message.channel !== channel.id ? Number.POSITIVE_INFINITY : since);
}

/** The ids of those that a prompt must leave out. */
export async function withheldAmong(context: TurnContext, candidates: Candidates): Promise<Set<string>> {
  const { core, channel, space, said } = context;
  const { store, policy, clock } = core;
  const { current, overheard, fetched } = candidates;
  // A replay may be dated long before it was stored, and an erasure may come within the same millisecond.
  const earlier = candidates.earlier.map((message) => ({ ...message, at: Math.max(message.at, message.storedAt) - 1 }));
  const past = [...earlier, ...fetched];
  const [optedOut, erased, proxies, parent] = await Promise.all([
    past.length + overheard.length > 0 ? store.members.distinct('person', { space: space.id, optedOut: true }) : [],
    erasedAmong(core, past),
    proxied(core, fetched),
    past.length > 0 ? loadParent(store, channel.place) : undefined,
  ]);
  const [ignored, unremembered] = [new Set(space.ignored), new Set<string>(optedOut)];
  const startFor = startOfHistory(context, parent);
  const expiredUntil = clock.now() - (retentionOf(policy, space) ?? Number.POSITIVE_INFINITY) * DAY;
  const leadsUpToThis = ({ person, at }: Message): boolean => person === said.author.id && said.at - at <= IDLE_LIMIT;

  const withheld = [
    ...[...current, ...overheard].filter(({ person, persona }) => ignored.has(person) && !persona),
    ...overheard.filter((message) => unremembered.has(message.person) && !leadsUpToThis(message)),
    ...past.filter(({ person }) => ignored.has(person) || unremembered.has(person)),
    ...past.filter((message) => message.at < startFor(message)),
    ...fetched.filter(({ at }) => at < expiredUntil),
    ...proxies,
  ];
  return new Set([...erased, ...withheld.map(({ id }) => id)]);
}
