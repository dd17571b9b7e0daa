// A platform does not say what was deleted or edited while Coterie was not listening. So whatever was stored before
// such a gap is compared with the platform when a prompt first needs it, and is left out until it has been.

import { LRUCache } from 'lru-cache';
import type { Core } from '../core/core.js';
import type { Conversation } from '../domain/conversation.js';
import { messageOf, PlatformError } from '../domain/errors.js';
import type { Citation, Message } from '../domain/message.js';
import { messageKey } from '../domain/place.js';
import { CLOCK_SKEW, MINUTE, SECOND } from '../domain/time.js';
import { CHRONOLOGICAL } from '../store/messages.js';
import { rowsOf } from '../store/pages.js';
import type { Store } from '../store/store.js';
import { fingerprint } from '../text/fingerprint.js';
import { createLanes, ifWithin } from '../util/async.js';
import { oncePer } from '../util/memo.js';
import { removePlace } from './eraser.js';
import { editMessage, removeMessage } from './messages.js';
import { changePlaces } from './places.js';

/** How long someone waits for the comparison. It goes on without them. */
const PATIENCE = 2 * SECOND;
/** Each round may bring up things that the last one hid. */
const ROUNDS = 3;
const ASK_AGAIN_AFTER = { unsure: 10 * SECOND, refused: 5 * MINUTE };

/** Something stored, on its way into a prompt. */
export interface Stored extends Pick<Message, 'id' | 'channel' | 'conversation' | 'text' | 'storedAt'> {
  /** Set unless these are a person's own words. */
  persona?: string | null;
}

interface Comparison {
  /** Whether the store has been brought into line with the platform. */
  result: Promise<boolean>;
  /** When it ended, by the monotonic clock, and how. */
  ended?: { at: number; confirmed: boolean };
}

/** The comparisons that this process has made, or is making. */
const comparisonsIn = oncePer((_: Store) => new LRUCache<string, Comparison>({ max: 20_000 }));

function gapKey(platformOrSpace: string): string {
  return `gap/${platformOrSpace}`;
}

export async function markGap({ store, clock }: Core, platformOrSpace: string): Promise<void> {
  await store.marks.put({ id: gapKey(platformOrSpace), at: clock.now(), expiresAt: null });
}

/** When the latest gap in a space's events ended, or 0. */
export async function lastGap(store: Store, space: string): Promise<number> {
  const [platform = space] = space.split(':');
  const marks = await store.marks.find({ id: { in: [gapKey(platform), gapKey(space)] } });
  return Math.max(0, ...marks.map(({ at }) => at));
}

/** Begins a comparison unless it has been made since that gap. One that failed is made again after a while. */
function once(core: Core, key: string, gap: number, compare: () => Promise<boolean>): Comparison {
  const id = `${key}@${gap}`;
  const known = comparisonsIn(core.store).get(id);
  if (known) return known;
  const end = (confirmed: boolean, ttl = ASK_AGAIN_AFTER.unsure): boolean => {
    comparison.ended = { at: performance.now(), confirmed };
    if (!confirmed) comparisonsIn(core.store).set(id, comparison, { ttl });
    return confirmed;
  };
  const comparison: Comparison = {
    result: compare().then(end, (error) => {
      core.monitor.event('platformProblem', { during: 'checking stored messages', cause: messageOf(error) });
      return end(false, ASK_AGAIN_AFTER[error instanceof PlatformError ? error.outcome : 'unsure']);
    }),
  };
  comparisonsIn(core.store).set(id, comparison);
  return comparison;
}

type Known = { id: string; editedAt: number }[];

interface Batch {
  known: Known;
  result: Promise<boolean>;
}

/** For each channel, the comparison under way, and the next, which all who come meanwhile share. */
const batchesIn = oncePer((_: Store) => ({ lanes: createLanes(), waiting: new Map<string, Batch>() }));

/** A prompt may hold many of a channel's conversations, and a request for each would run into rate limits. */
function compare(core: Core, channel: string, known: Known): Promise<boolean> {
  const { lanes, waiting } = batchesIn(core.store);
  const batch: Batch = waiting.get(channel) ?? {
    known: [],
    result: lanes.run(channel, (): Promise<boolean> => {
      waiting.delete(channel);
      return compareNow(core, channel, batch.known);
    }),
  };
  batch.known = [...batch.known, ...known];
  waiting.set(channel, batch);
  return batch.result;
}

/** Follows whatever has happened to these messages and their channel. `editedAt` is 0 for those that are not stored. */
async function compareNow(core: Core, channel: string, known: Known): Promise<boolean> {
  const place = (await core.store.channels.get(channel))?.place;
  const platform = place && core.findPlatform(place.platform);
  if (!place || !platform?.lookUp) return false;
  const [found, described] = await Promise.all([
    platform.lookUp(
      place,
      known.map(({ id }) => id),
    ),
    platform.describe?.(place),
  ]);
  if (found === 'deleted') return removePlace(core, place).then(() => true);
  if (described) await changePlaces(core.store, [described]);
  for (const { id, editedAt } of known) {
    const now = found.get(id);
    if (!now) await removeMessage(core, place, id);
    // Slack does not count the deletion of a file as an edit.
    else await editMessage(core, place, id, (now.editedAt ?? 0) > editedAt ? now : { files: now.files });
  }
  return true;
}

/** A conversation's messages or, with none, the channel's that belong to none. */
function compareTalk(core: Core, channel: string, conversation: string | null, gap: number): Comparison {
  return once(core, conversation ?? channel, gap, async () => {
    const known: Known = [];
    for await (const message of rowsOf(core.store.messages, { channel, conversation }, CHRONOLOGICAL)) {
      const { externalId, postIds, editedAt, storedAt } = message;
      if (storedAt <= gap) known.push(...(externalId ? [externalId] : postIds).map((id) => ({ id, editedAt })));
    }
    return compare(core, channel, known);
  });
}

function compareSource(core: Core, { source, sourceChannel, sourceConversation }: Citation, gap: number): Comparison {
  const id = source.slice(messageKey(sourceChannel, '').length);
  if (sourceConversation || id.includes('/')) return compareTalk(core, sourceChannel, sourceConversation, gap);
  // Talk around the cast, which may no longer be stored.
  return once(core, `source/${source}`, gap, () => compare(core, sourceChannel, [{ id, editedAt: 0 }]));
}

/** Follows words back through the conversations that they were recalled from. */
async function compareSources(
  core: Core,
  conversation: string,
  terms: number[],
  gap: number,
  seen: Set<string>,
): Promise<boolean> {
  const fresh = terms.filter((term) => !seen.has(`${conversation}/${term}`));
  for (const term of fresh) seen.add(`${conversation}/${term}`);
  for (const citation of fresh.length > 0 ? await core.store.citations.find({ conversation }) : []) {
    const shared = citation.terms.filter((term) => fresh.includes(term));
    // A later reply was written from things that had been compared already.
    if (shared.length === 0 || citation.storedAt > gap) continue;
    if (!(await compareSource(core, citation, gap).result)) return false;
    const { sourceConversation: earlier } = citation;
    if (earlier && !(await compareSources(core, earlier, shared, gap, seen))) return false;
  }
  return true;
}

function comparisonOf(core: Core, { id, channel, conversation, text, persona }: Stored, gap: number): Comparison {
  if (!persona || !conversation) return compareTalk(core, channel, conversation, gap);
  return once(
    core,
    `written/${id}`,
    gap,
    async () =>
      (await compareTalk(core, channel, conversation, gap).result) &&
      compareSources(core, conversation, [...fingerprint(text)], gap, new Set()),
  );
}

/** Waits a little for whatever of this has still to be compared. True if what was read since then may be out of date. */
export async function reconcile(core: Core, gap: number, items: Stored[], readAt: number): Promise<boolean> {
  const comparisons = items.filter(({ storedAt }) => storedAt <= gap).map((item) => comparisonOf(core, item, gap));
  const open = comparisons.filter(({ ended }) => !ended || ended.at >= readAt);
  if (open.length > 0) await ifWithin(PATIENCE, Promise.all(open.map(({ result }) => result)));
  return open.some(({ ended }) => ended?.confirmed);
}

/** Reads from the store for a prompt. Only what passes `isCurrent` may enter it. */
export async function readCurrent<Value>(
  core: Core,
  gap: number,
  read: () => Promise<Value>,
  itemsOf: (value: Value) => Stored[],
): Promise<{ value: Value; isCurrent(item: Stored): boolean }> {
  for (let round = 1; ; round++) {
    const readAt = performance.now();
    const value = await read();
    if (round < ROUNDS && (await reconcile(core, gap, itemsOf(value), readAt))) continue;
    const isCurrent = (item: Stored): boolean => {
      if (item.storedAt > gap) return true;
      const { ended } = comparisonOf(core, item, gap);
      return ended?.confirmed === true && ended.at < readAt;
    };
    return { value, isCurrent };
  }
}

/** A summary has no time of its own, so it is checked whenever its conversation is older than the gap. */
export function summaryAsStored({ id, channel, summary, summaryTurn, startedAt }: Conversation): Stored {
  return {
    id: `${id}/summary/${summaryTurn}`,
    channel,
    conversation: id,
    text: summary,
    storedAt: startedAt - CLOCK_SKEW,
    persona: 'summary',
  };
}
