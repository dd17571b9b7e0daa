import type { Core } from '../core/core.js';
import { IDLE_LIMIT } from '../domain/conversation.js';
import { DAY, HOUR, MINUTE } from '../domain/time.js';
import { reportOutage } from '../jobs/runner.js';
import type { Clock } from '../ports/clock.js';
import { eraseRemovedSpaces } from '../privacy/removal.js';
import { expire } from '../privacy/retention.js';
import { claimOnce } from '../store/bookkeeping.js';
import { endConversation } from '../turn/conversation.js';
import type { Repeating } from '../util/async.js';
import { every } from '../util/async.js';

/**
 * The clock to delete by. When the machine's clock leaps a day or more ahead, this one goes on as before for another
 * day, which gives the operator time to set it right. It can see only a leap that happens while the process runs.
 */
export function retentionClock({ clock, monitor }: Pick<Core, 'clock' | 'monitor'>): Clock {
  let trusted = { time: clock.now(), uptime: performance.now() };
  return {
    ...clock,
    now() {
      const reading = { time: clock.now(), uptime: performance.now() };
      const passed = Math.round(reading.uptime - trusted.uptime);
      const leap = reading.time - trusted.time - passed;
      if (leap < DAY || passed >= DAY) {
        trusted = reading;
        return reading.time;
      }
      monitor.alert(
        'clock',
        `This machine's clock has leapt ${Math.round(leap / DAY)} days ahead. If that is wrong, set it right within a day, and before a restart: retention then deletes by it.`,
      );
      return trusted.time + passed;
    },
  };
}

const PAGE = 500;

/** `trusted` is the clock by which things are deleted. */
export async function tidy(core: Core, trusted: Clock = core.clock): Promise<void> {
  const { store, clock } = core;
  const now = clock.now();
  const idle = await store.conversations.find({ state: 'open', storedAt: { lt: now - IDLE_LIMIT } }, { limit: PAGE });
  for (const conversation of idle) await endConversation(core, conversation);
  if (!(await claimOnce(core, 'retention', now + HOUR))) return;
  await eraseRemovedSpaces({ ...core, clock: trusted });
  await expire({ ...core, clock: trusted });
}

/** Ends idle conversations and, once an hour in one of the workers, applies retention. */
export function runHousekeeping(core: Core): Repeating {
  const trusted = retentionClock(core);
  return every(MINUTE, () => tidy(core, trusted).catch((error) => reportOutage(core, error)));
}
