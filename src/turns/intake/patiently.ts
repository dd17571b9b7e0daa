import { PlatformError, UnavailableError } from '../../domain/errors.js';
import { MINUTE, SECOND } from '../../domain/time.js';
import { systemClock } from '../../ports/clock.js';

/** A channel whose history never loads must not stay deaf for ever. */
const PLATFORM_PATIENCE = 5 * MINUTE;

/**
 * For catching up: once a live message is saved, what was missed before it is out of reach. So this asks again while
 * the database is down or the platform is failing, until the listener stops.
 */
export async function patiently<Result>(stopping: AbortSignal, ask: () => Promise<Result>): Promise<Result> {
  let platformDeadline: number | undefined;
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (error instanceof PlatformError && error.outcome === 'unsure') {
        platformDeadline ??= performance.now() + PLATFORM_PATIENCE;
        if (performance.now() > platformDeadline) throw error;
      } else if (!(error instanceof UnavailableError)) throw error;
      await systemClock.sleep(SECOND, stopping).catch(() => Promise.reject(error));
    }
  }
}
