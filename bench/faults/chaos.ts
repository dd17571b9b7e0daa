import type { Servers } from '../support/backends.js';
import type { Dice } from '../support/random.js';
import type { HttpFault } from './platforms.js';
import type { Supervised } from './supervisor.js';

export interface Blow {
  name: string;
  /** Resolves when its target is running. */
  up(): Promise<unknown>;
  strike(): Promise<unknown>;
}

/** A process that was killed, and when. */
export interface Kill {
  id: string;
  at: number;
}

/** Of the requests to the platform and to the model, this share fails. */
const FAILING = 0.15;
const SIGNALS = { SIGKILL: 'kill -9', SIGTERM: 'SIGTERM' } as const;

/** Half of the posts that get a 502 have landed all the same. */
export function httpFault(dice: Dice, isPost: boolean): HttpFault | undefined {
  if (dice.next() >= FAILING) return undefined;
  if (dice.next() < 1 / 3) return { status: 429, retryAfter: 1 };
  return { status: 502, afterCommit: isPost && dice.next() < 1 / 2 };
}

export function processBlows(processes: Supervised[], onKill: (kill: Kill) => void): Blow[] {
  return processes.flatMap((target) =>
    (['SIGKILL', 'SIGTERM'] as const).map((signal) => ({
      name: `${SIGNALS[signal]}, ${target.role === 'all' ? 'the one process' : target.role}`,
      up: target.up,
      strike() {
        if (signal === 'SIGKILL') onKill({ id: target.id(), at: Date.now() });
        return target.signal(signal);
      },
    })),
  );
}

export function serverBlows({ mongo, redis }: Servers): Blow[] {
  const on = (strikes: Record<string, () => Promise<void>>): Blow[] => {
    let back = Promise.resolve();
    return Object.entries(strikes).map(([name, strike]) => ({
      name,
      up: () => back,
      strike() {
        back = strike();
        return back;
      },
    }));
  };
  return [
    ...on({
      'MongoDB killed and restarted': () => mongo.restart('SIGKILL'),
      'MongoDB stopped and restarted': () => mongo.restart('SIGTERM'),
    }),
    ...on({ 'Redis killed and restarted empty': () => redis.restart('SIGKILL'), 'Redis flushed': redis.flush }),
  ];
}
