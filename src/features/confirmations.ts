import type { Feature } from '../core/feature.js';
import { DAY } from '../domain/time.js';
import { isoTime } from '../text/dates.js';

/** The turn asks and runs (`turn/confirmations.ts`). This erases what that keeps, which is within a day at the latest. */
export const confirmations: Feature = {
  erase: ({ store }, { where }) => store.confirmations.delete(where),
  async eraseMessage({ store }, { id, space, person }) {
    await store.confirmations.delete({ space, person, source: id });
    await store.confirmations.delete({ space, person, answer: id });
  },
  async *personalData(store, whose) {
    for (const { storedAt, channel, persona, call, state, result } of await store.confirmations.find(whose)) {
      const { name: tool, input } = JSON.parse(call);
      yield { kind: 'tool call', at: isoTime(storedAt), channel, persona, tool, input, state, result };
    }
  },
  hourly: ({ store, clock }) => store.confirmations.delete({ storedAt: { lt: clock.now() - DAY } }),
};
