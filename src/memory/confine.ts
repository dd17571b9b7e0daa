import type { Store } from '../store/store.js';
import { withdraw } from './erase.js';
import { nextStamp } from './stamps.js';

/** What was said in a channel while it was public is from now on recalled only there. */
export async function confineMemory(store: Store, space: string, channel: string): Promise<void> {
  const open = { scope: space, channel };
  await withdraw(store, open, (ids) =>
    store.memories.update({ id: { in: ids } }, { scope: channel, stamp: nextStamp() }),
  );
  await store.notes.update(open, { scope: channel });
}
