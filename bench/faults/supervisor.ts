import type { Role } from '../../src/app/bot.js';
import { type Env, type Running, startCoterie } from '../support/processes.js';

/** One of the bot's processes, started again whenever it ends, as Docker or systemd would. */
export interface Supervised {
  role: Role;
  /** Resolves when a process has started that has not been signalled. Rejects if several in a row do not start. */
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

export function supervise(role: Role, { name, cwd, env, log, onExit }: Supervision): Supervised {
  const signalled = new WeakSet<Running>();
  let starts = 0;
  let stopped = false;
  const id = (): string => `${name}.${starts}`;

  function launch(): Running {
    starts++;
    const own = id();
    const running = startCoterie(role, {
      cwd,
      env: { ...env, OPENAI_API_KEY: own },
      onLine: (line) => log(`${own} ${line}`),
    });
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
        const { ready, exited } = current;
        try {
          return void (await ready);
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
