// The platform keeps its copy of what was erased here, and may deliver it again. These marks turn it away.
// Their ids are hashed, so they name nobody.

import type { Core } from '../core/core.js';
import type { Message } from '../domain/message.js';
import { channelKey, digest, messageKey } from '../domain/place.js';
import { CLOCK_SKEW, DAY } from '../domain/time.js';
import type { Where } from '../ports/database.js';
import type { Incoming } from '../ports/inbox.js';
import type { Store } from '../store/store.js';

/** Longer than any platform redelivers, or Coterie catches up. */
const MESSAGE_KEPT_FOR = 2 * DAY;
/** For a platform whose times cannot be relied on, the latest messages of an erasure are marked one by one as well. */
const LATEST_MESSAGES = 500;

/** All that was said in a space or a channel, by anyone or by one person. */
interface Extent {
  within: string;
  person?: string;
}

function extentKey({ within, person = '' }: Extent): string {
  return `erased/${digest(JSON.stringify([within, person]))}`;
}

function tombstoneKey(message: string): string {
  return `erased/${digest(message)}`;
}

export async function markErased(store: Store, messages: string[], now: number): Promise<void> {
  await store.marks.put(
    ...messages.map((id) => ({ id: tombstoneKey(id), at: now, expiresAt: now + MESSAGE_KEPT_FOR })),
  );
}

/** Call before erasing the messages that match `where`. `until` is by the platform's clock, and `now` by ours. */
export async function markErasedUntil(
  store: Store,
  extent: Extent,
  where: Where<Message>,
  { until, now }: { until: number; now: number },
): Promise<void> {
  const id = extentKey(extent);
  if (!(await store.marks.insert({ id, at: until, expiresAt: null })))
    await store.marks.patch({ id, at: { lt: until } }, { at: until });
  const recent = { ...where, persona: null, storedAt: { gt: now - MESSAGE_KEPT_FOR } };
  const latest = await store.messages.find(recent, { orderBy: ['storedAt'], descending: true, limit: LATEST_MESSAGES });
  await markErased(
    store,
    latest.map((message) => message.id),
    now,
  );
}

type Said = Pick<Message, 'id' | 'space' | 'channel' | 'person' | 'at'>;

/** The ids of those among these messages that an erasure has covered. */
export async function erasedAmong(
  { store, clock }: Pick<Core, 'store' | 'clock'>,
  messages: Said[],
): Promise<Set<string>> {
  if (messages.length === 0) return new Set();
  const keys = messages.map((message) => {
    const { id, space, channel, person } = message;
    const extents = [space, channel].flatMap((within) => [{ within }, { within, person }]);
    return { message, own: tombstoneKey(id), extents: extents.map(extentKey) };
  });
  const ids = new Set(keys.flatMap(({ own, extents }) => [own, ...extents]));
  const marks = new Map((await store.marks.find({ id: { in: [...ids] } })).map(({ id, at }) => [id, at]));
  // A mark from the future was made by a clock that has been put back since, and would silence people until then.
  const covers = (at: number, until = 0): boolean => at < until && until < clock.now() + CLOCK_SKEW;
  const erased = keys.filter(
    ({ message, own, extents }) => marks.has(own) || extents.some((key) => covers(message.at, marks.get(key))),
  );
  return new Set(erased.map(({ message }) => message.id));
}

export async function wasErasedBefore(core: Core, { place, id, author, at }: Incoming): Promise<boolean> {
  const channel = channelKey(place);
  const said = { id: messageKey(channel, id), space: place.space, channel, person: author.id, at };
  return (await erasedAmong(core, [said])).size > 0;
}
