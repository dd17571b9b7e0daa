import type { Core } from '../core.js';
import { DAY } from '../domain/time.js';
import type { Clock } from '../ports/clock.js';

/**
 * The clock to delete by. When the machine's clock leaps a day or more ahead, this one goes on as before for another
 * day, which gives the operator time to set it right. It can see only a leap that happens while the process runs.
 */
export function waryClock({ clock, monitor }: Pick<Core, 'clock' | 'monitor'>): Clock {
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
