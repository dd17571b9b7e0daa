import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Role } from '../../src/app/bot.js';
import { SETTING_NAMES } from '../../src/app/settings.js';
import { packagePath } from '../../src/util/package.js';

export type Env = Record<string, string>;

export interface Running {
  /** Resolves with the HTTP port once it has logged `started`. Rejects if it exits first. */
  ready: Promise<number>;
  exited: Promise<void>;
  /** Its last lines of output. */
  tail(): string;
  stop(signal?: 'SIGKILL' | 'SIGTERM'): Promise<void>;
}

interface Launch {
  cwd: string;
  env: Env;
  onLine?(line: string): void;
}

const TAIL_LINES = 20;
const children = new Set<ChildProcess>();

process.once('exit', () => {
  for (const child of children) child.kill('SIGKILL');
});
// Ending by a signal would skip that.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));

/** None of the developer's own settings, but for where the models are kept. */
function inheritedEnv(): NodeJS.ProcessEnv {
  const settings: string[] = SETTING_NAMES.filter((name) => name !== 'COTERIE_MODELS_DIR');
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !settings.includes(name)));
}

export function startNode(args: string[], { cwd, env, onLine }: Launch): Running {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...inheritedEnv(), ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  children.add(child);
  const exited = once(child, 'exit').then(() => void children.delete(child));
  const lines: string[] = [];
  const tail = (): string => lines.join('\n');

  const ready = new Promise<number>((resolve, reject) => {
    const output = createInterface(child.stderr);
    output.on('close', () => reject(new Error(`${args.join(' ')} did not start:\n${tail()}`)));
    output.on('line', (line) => {
      if (lines.push(line) > TAIL_LINES) lines.shift();
      if (line.includes('"event":"started"')) resolve(JSON.parse(line).port);
      onLine?.(line);
    });
  });
  // A process may be stopped before anyone has asked whether it started.
  ready.catch(() => {});

  return {
    ready,
    exited,
    tail,
    stop(signal = 'SIGKILL') {
      child.kill(signal);
      return exited;
    },
  };
}

/** The built command line, as an operator runs it. */
export function startCoterie(role: Role, { env, ...launch }: Launch): Running {
  const args = [packagePath('dist/src/cli/main.js'), 'start', '--role', role];
  return startNode(args, { ...launch, env: { PORT: '0', ...env } });
}
