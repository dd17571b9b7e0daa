import { setTimeout as sleep } from 'node:timers/promises';
import type { Role } from '../../src/app/bot.js';
import { type Env, type Running, startCoterie } from '../support/processes.js';

/** One of the bot's processes, started again whenever it ends, as Docker or systemd would. */
export interface Supervised {
  role: Role;
  /** Resolves when a process that has not been signalled is at work. Rejects if several in a row do not start. */
  up(): Promise<void>;
  /** Different for each start. It is sent to the model as the API key, which tells whose turn a call belongs to. */
  id(): string;
  /** Resolves when the process has ended. */
  signal(signal: 'SIGKILL' | 'SIGTERM'): Promise<void>;
  stop(): Promise<void>;
}

interface Supervision {
  name: string;
  cwd: string;
  env: Env;
  log(line: string): void;
  /** It ended though nobody asked it to. */
  onExit(hadStarted: boolean, lastWords: string): void;
}

const FAILED_STARTS = 6;
/** A process that is killed the moment it starts has nothing in hand to lose. */
const GETTING_BUSY_MS = 2000;

export function supervise(role: Role, { name, cwd, env, log, onExit }: Supervision): Supervised {
  const signalled = new WeakSet<Running>();
  let starts = 0;
  let stopped = false;
  let busy: Promise<unknown>;
  const id = (): string => `${name}.${starts}`;

  function launch(): Running {
    starts++;
    const own = id();
    const running = startCoterie(role, {
      cwd,
      env: { ...env, OPENAI_API_KEY: own },
      onLine: (line) => log(`${own} ${line}`),
    });
    busy = running.ready.then(() => sleep(GETTING_BUSY_MS));
    busy.catch(() => {});
    void running.exited.then(async () => {
      if (stopped) return;
      current = launch();
      if (!signalled.has(running)) onExit(await running.ready.then(Boolean, () => false), running.tail());
    });
    return running;
  }
  let current = launch();

  function signal(name: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    signalled.add(current);
    return current.stop(name);
  }

  return {
    role,
    id,
    signal,
    async up() {
      for (let failures = 1; ; failures++) {
        if (signalled.has(current)) await current.exited;
        const { exited } = current;
        try {
          return void (await busy);
        } catch (error) {
          if (failures === FAILED_STARTS) throw error;
          await exited;
        }
      }
    },
    stop() {
      stopped = true;
      return signal('SIGKILL');
    },
  };
}
