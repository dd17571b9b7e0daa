import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { SETTING_NAMES } from '../../src/app/settings.js';
import { packagePath } from '../../src/util/package.js';
import { startFakeModel } from '../fakes/model.js';
import { scratchFolder } from './stage.js';

type Env = Record<string, string>;

const BUILT = packagePath('dist/src/cli/main.js');

/** Starts the built command line, with none of the developer's own settings. */
function spawnCli(args: string[], { cwd, env, main = BUILT, terminal = false }) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith('COTERIE_') && !SETTING_NAMES.includes(name as never),
  );
  const [program, ...rest] = terminal
    ? ['script', '-qec', `stty cols 120 rows 40; "${process.execPath}" "${main}" ${args.join(' ')}`, '/dev/null']
    : [process.execPath, main, ...args];
  const child = spawn(program, rest, {
    cwd,
    env: { ...Object.fromEntries(inherited), NO_COLOR: '1', ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (chunk) => (output.stdout += chunk));
  child.stderr.setEncoding('utf8').on('data', (chunk) => (output.stderr += chunk));
  child.stdin.on('error', () => {});
  onTestFinished(() => void child.kill('SIGKILL'));
  const exited = once(child, 'close').then(([status]) => ({ status, ...output }));
  return { child, output, exited };
}

export function jsonLines(text: string): any[] {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** A folder to run the command line in, with a loopback model. */
export async function setUpCli(main?: string) {
  const model = await startFakeModel();
  onTestFinished(() => model.close());
  const cwd = scratchFolder();
  const base = {
    OPENAI_BASE_URL: model.url,
    COTERIE_MODEL: 'fake',
    COTERIE_EMBEDDINGS: 'off',
    COTERIE_PACING: 'instant',
  };
  const start = (args: string[], env: Env = {}) => spawnCli(args, { cwd, main, env: { ...base, ...env } });
  return {
    model,
    cwd,
    env: base,
    start,
    /** In a pseudo-terminal, with no settings. It needs util-linux's `script`. */
    inTerminal(args: string[], env: Env = {}) {
      const { child, output, exited } = spawnCli(args, { cwd, main, env, terminal: true });
      let read = 0;
      async function answer(question: string, keys: string) {
        await expect.poll(() => output.stdout.slice(read), { timeout: 30_000 }).toContain(question);
        read = output.stdout.length;
        child.stdin.write(keys);
      }
      return { answer, output, exited };
    },
    /** Runs to the end. Objects in `input` become JSON lines. */
    run(args: string[], input: (string | object)[] = [], env: Env = {}) {
      const { child, exited } = start(args, env);
      child.stdin.end(input.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n'));
      return exited;
    },
  };
}
