// What a member sees by scrolling up is read from the platform when a reply needs it, and is never stored.
// A process keeps its copy for a while and follows the channel, so that only the first reply waits.

import { LRUCache } from 'lru-cache';
import type { Core } from '../core/core.js';
import type { TurnContext } from '../core/turn.js';
import type { Channel } from '../domain/channel.js';
import { newChannel } from '../domain/channel.js';
import { messageOf, PlatformError } from '../domain/errors.js';
import type { Edit } from '../domain/message.js';
import { Message } from '../domain/message.js';
import type { Place } from '../domain/place.js';
import { channelKey, digest, messageKey, parentKey } from '../domain/place.js';
import { DAY, HOUR, MINUTE, SECOND } from '../domain/time.js';
import type { Turn } from '../domain/turn.js';
import type { Incoming } from '../ports/inbox.js';
import type { HistoryRange } from '../ports/platform.js';
import { countsOf } from '../store/bookkeeping.js';
import { loadChannel, serves } from '../store/channels.js';
import { ROLLING_TURNS } from '../store/messages.js';
import type { Store } from '../store/store.js';
import { ifWithin } from '../util/async.js';
import { oncePer } from '../util/memo.js';

const KEPT_FOR = HOUR;
const MOST_CHANNELS = 200;
const MOST_MESSAGES = 1200;
/** How long a reply waits for the platform. The reading goes on, for the next one. */
const PATIENCE = { usual: 2 * SECOND, farBack: 6 * SECOND };
const ASK_AGAIN_AFTER = { unsure: 10 * SECOND, refused: MINUTE };

/** A message that was read from the platform, in the shape of a stored one. */
export interface Fetched extends Message {
  byBot?: boolean;
}

export interface Scrollback {
  messages: Fetched[];
  /** `partial`: there are older messages. `unreadable`: the platform would not say, or not in time. */
  state: 'whole' | 'partial' | 'unreadable';
}

interface Reading {
  range: HistoryRange;
  done: Promise<void>;
  /** By the monotonic clock: until when it is waited for and, once it has ended, when it is made again. */
  deadline: number;
  againAt?: number;
}

interface Copy {
  messages: Map<string, Fetched>;
  state: Scrollback['state'];
  reading?: Reading;
  /** The channel, or a thread's parent. Changes are counted there, since a thread's root is there. */
  home: string;
  /** What it is up to date with: the latest gap in events, the count of changes, and the turn. */
  gap: number;
  changes: number;
  turns: number;
}

const copiesIn = oncePer(
  (_: Store) => new LRUCache<string, Copy>({ max: MOST_CHANNELS, ttl: KEPT_FOR, ttlAutopurge: true }),
);

function asMessage({ place, id, author, byBot, ...said }: Incoming, now: number): Fetched {
  const channel = channelKey(place);
  const message = Message.parse({
    ...said,
    id: messageKey(channel, id),
    externalId: id,
    space: place.space,
    channel,
    platform: place.platform,
    state: 'done',
    person: author.id,
    authorName: author.name,
    storedAt: now,
    arrival: 0,
  });
  return { ...message, byBot };
}

function add({ messages }: Copy, added: Fetched[]): void {
  for (const message of added) messages.set(message.id, message);
  if (messages.size <= MOST_MESSAGES) return;
  const oldest = [...messages.values()].sort((a, b) => a.at - b.at).slice(0, -MOST_MESSAGES);
  for (const { id } of oldest) messages.delete(id);
}

function homeOf(place: Place): string {
  return parentKey(place) ?? channelKey(place);
}

function changesKey(place: Place): string {
  return `changes/${digest(homeOf(place))}`;
}

/** Applies a change to this process's copies. It is counted in the store, so that other processes know to read again. */
async function followChange(core: Core, place: Place, apply: (copy: Copy, channel: string) => void): Promise<void> {
  const { store, policy, clock } = core;
  if (!core.platform(place.platform).history || place.kind === 'dm' || !serves(policy, place)) return;
  const { stored, settings } = await loadChannel(core, place);
  if (!stored || settings.mode === 'off') return;
  await store.tallies.tally({ id: changesKey(place), expiresAt: clock.now() + DAY }, { changes: 1 });
  for (const [channel, copy] of copiesIn(store).entries()) {
    if (copy.home !== homeOf(place)) continue;
    apply(copy, channel);
    // What is being read may be from before the change, and would undo it.
    if (copy.reading?.againAt !== undefined) copy.changes++;
  }
}

/** Another bot's post, new or changed. */
export function followPost(core: Core, post: Incoming): Promise<void> {
  const message = asMessage({ ...post, byBot: true }, core.clock.now());
  return followChange(core, post.place, (copy, channel) => {
    if (channel === message.channel || copy.messages.has(message.id)) add(copy, [message]);
  });
}

export function followEdit(core: Core, place: Place, externalId: string, { text, embeds, files }: Edit): Promise<void> {
  return followChange(core, place, (copy) => {
    const was = copy.messages.get(messageKey(channelKey(place), externalId));
    if (!was) return;
    const attachments = was.attachments.filter(({ name }) => files?.includes(name) ?? true);
    add(copy, [{ ...was, text: text ?? was.text, embeds: embeds ?? was.embeds, attachments }]);
  });
}

/** Takes in the talk around the cast before the store drops it. */
export async function followTurn({ store }: Core, { channel, number, conversation }: Turn): Promise<void> {
  const copy = copiesIn(store).get(channel);
  if (!copy || number - copy.turns > ROLLING_TURNS) return;
  if (!conversation || number - copy.turns > 1)
    add(copy, await store.messages.find({ channel, conversation: null, turn: { gt: copy.turns } }));
  copy.turns = number;
}

async function currentCopy({ core: { store }, channel, gap }: TurnContext): Promise<Copy> {
  const { id, place, turns, lastAside } = channel;
  const [counts] = await countsOf(store, [changesKey(place)]);
  const changes = counts?.changes ?? 0;
  const known = copiesIn(store).get(id);
  const storeHasTheRest = known && (lastAside <= known.turns || turns - known.turns <= ROLLING_TURNS);
  if (storeHasTheRest && known.gap === gap && known.changes === changes) return known;
  const copy: Copy = { messages: new Map(), state: 'unreadable', home: homeOf(place), gap, changes, turns };
  copiesIn(store).set(id, copy);
  return copy;
}

function startReading(core: Core, { place }: Channel, copy: Copy, range: HistoryRange): Reading {
  async function read(): Promise<number> {
    try {
      const page = await core.platform(place.platform).history?.(place, range);
      const messages = page?.messages ?? [];
      // Without a row for the channel of a thread's root, nothing would follow the root's deletion.
      const root = messages.find((message) => message.place.id !== place.id);
      if (root) await core.store.channels.insert(newChannel(root.place));
      const fetched = messages.map((message) => asMessage(message, core.clock.now()));
      add(copy, fetched);
      copy.state = page?.more ? 'partial' : 'whole';
      return Number.POSITIVE_INFINITY;
    } catch (error) {
      const cause = messageOf(error);
      core.monitor.event('platformProblem', { platform: place.platform, during: 'reading history', cause });
      return performance.now() + ASK_AGAIN_AFTER[error instanceof PlatformError ? error.outcome : 'unsure'];
    }
  }
  const reading: Reading = {
    range,
    deadline: performance.now() + PATIENCE[place.thread || Number.isFinite(range.since) ? 'farBack' : 'usual'],
    done: read().then((againAt) => {
      reading.againAt = againAt;
    }),
  };
  return reading;
}

function needsReading({ reading, state, messages }: Copy, { least, since, most }: HistoryRange): boolean {
  if (!reading) return true;
  if (reading.againAt === undefined) return false;
  if (Number.isFinite(reading.againAt)) return performance.now() >= reading.againAt;
  if (state === 'whole') return false;
  const reachesBack = since >= reading.range.since || [...messages.values()].some(({ at }) => at < since);
  return least > reading.range.least || (!reachesBack && messages.size < most);
}

/** The channel's latest messages but for the cast's own, in no order. Nothing has been checked against erasures. */
export async function readScrollback(context: TurnContext, range: HistoryRange): Promise<Scrollback> {
  const copy = await currentCopy(context);
  if (needsReading(copy, range)) copy.reading = startReading(context.core, context.channel, copy, range);
  const { done, deadline = 0, againAt } = copy.reading ?? {};
  if (done && againAt === undefined && deadline > performance.now()) await ifWithin(deadline - performance.now(), done);
  return { messages: [...copy.messages.values()], state: copy.state };
}

/** A message from further up that someone has replied to. */
export async function fetchMessage(
  { core, channel: { place } }: TurnContext,
  id: string,
): Promise<Fetched | undefined> {
  const fetching = core.platform(place.platform).fetchMessage?.(place, id);
  const found = fetching && (await ifWithin(PATIENCE.usual, fetching).catch(() => undefined));
  return found && asMessage(found, core.clock.now());
}

/** These messages, with the text that the copy has for them now. */
export function latestOf(store: Store, channel: string, messages: Fetched[]): Fetched[] {
  const copy = copiesIn(store).peek(channel);
  return messages.map((message) => ({ ...message, text: copy?.messages.get(message.id)?.text ?? message.text }));
}
