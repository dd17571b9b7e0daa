import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';
import { parse } from 'yaml';
import { packagePath } from '../../src/util/package.js';

/** A real server of our own, on a free loopback port, with its files in a temporary folder. */
export interface Server {
  /** For MongoDB, add `/` and a database's name. */
  url: string;
  port: number;
  /** Ends the process, by default as a crash would, and keeps its files. */
  kill(signal?: 'SIGKILL' | 'SIGTERM'): Promise<void>;
  /** Kills it if it is running, and starts it on the same port and files. */
  restart(signal?: 'SIGKILL' | 'SIGTERM'): Promise<void>;
  /** Leaves connections open and unanswered, as a broken network does, until the returned function is called. */
  freeze(): () => void;
  /** Ends it and deletes its files. */
  stop(): Promise<void>;
}

const OWN_PREFIX = packagePath('.servers');
const INSTALL = ['create', '-y', '-p', OWN_PREFIX, '-c', 'conda-forge', 'mongodb', 'redis-server'];
const children = new Set<ChildProcess>();

process.once('exit', () => {
  for (const child of children) child.kill('SIGKILL');
});

function find(program: string): string | undefined {
  const folders = [process.env.COTERIE_TEST_SERVERS, ...(process.env.PATH ?? '').split(delimiter)];
  return [...folders, join(OWN_PREFIX, 'bin')].map((folder) => folder && join(folder, program)).find(isThere);
}

function isThere(file: string | undefined): boolean {
  return Boolean(file && existsSync(file));
}

/** Test files run side by side, so a folder serves as the lock. */
async function install(): Promise<void> {
  const lock = join(tmpdir(), `coterie-servers-${process.ppid}.lock`);
  while (!mkdirSync(lock, { recursive: true })) await delay(200);
  try {
    if (!find('mongod') || !find('redis-server')) await promisify(execFile)('micromamba', INSTALL);
  } catch (cause) {
    throw new Error(
      `mongod and redis-server are needed. Put them on PATH, set COTERIE_TEST_SERVERS to their folder, or install micromamba so that this can run: micromamba ${INSTALL.join(' ')}`,
      { cause },
    );
  } finally {
    rmSync(lock, { recursive: true });
  }
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await new Promise((done) => probe.close(done));
  return port;
}

function whenReady(child: ChildProcess, ready: string): Promise<void> {
  let tail = '';
  return new Promise((resolve, reject) => {
    for (const output of [child.stdout!, child.stderr!]) {
      output.on('data', (chunk) => {
        tail = tail.slice(-2000) + chunk;
        if (tail.includes(ready)) resolve();
      });
    }
    child.once('error', reject).once('exit', () => reject(new Error(`${child.spawnfile} did not start:\n${tail}`)));
  });
}

async function start(
  program: string,
  scheme: string,
  ready: string,
  flags: (port: string, folder: string) => string[],
  env: Record<string, string> = {},
): Promise<Server> {
  await install();
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), `coterie-${program}-`));
  let child: ChildProcess;

  async function launch(): Promise<void> {
    const started = spawn(find(program)!, flags(String(port), folder), {
      stdio: ['ignore', 'pipe', 'pipe'],
      env: { ...process.env, ...env },
    });
    children.add(started.once('exit', () => children.delete(started)));
    child = started;
    await whenReady(started, ready);
  }

  async function kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    if (!children.has(child)) return;
    child.kill(signal);
    await once(child, 'exit');
  }

  await launch();
  return {
    url: `${scheme}://127.0.0.1:${port}`,
    port,
    kill,
    restart: (signal) => kill(signal).then(launch),
    freeze() {
      child.kill('SIGSTOP');
      return () => child.kill('SIGCONT');
    },
    stop: () => kill().then(() => rmSync(folder, { recursive: true, force: true })),
  };
}

/** The official image switches per-CPU caches on, and Compose's own settings come after the image's. */
const AS_IN_COMPOSE = {
  GLIBC_TUNABLES: 'glibc.pthread.rseq=0',
  ...parse(readFileSync(packagePath('docker-compose.yml'), 'utf8')).services.mongo.environment,
};

export function startMongo(extraFlags: string[] = []): Promise<Server> {
  return start(
    'mongod',
    'mongodb',
    'Waiting for connections',
    (port, folder) => [
      ...['--bind_ip', '127.0.0.1', '--port', port, '--dbpath', folder, '--nounixsocket'],
      ...['--wiredTigerCacheSizeGB', '0.25', ...extraFlags],
    ],
    AS_IN_COMPOSE,
  );
}

/** It saves nothing, so a restart loses every job, unless the flags say otherwise. */
export async function startRedis(extraFlags: string[] = []): Promise<Server & { flush(): Promise<void> }> {
  const server = await start('redis-server', 'redis', 'Ready to accept connections', (port, folder) => [
    ...['--bind', '127.0.0.1', '--port', port, '--dir', folder, '--save', '', ...extraFlags],
  ]);
  return {
    ...server,
    async flush() {
      const client = new Redis(server.url);
      await client.flushall().finally(() => client.disconnect());
    },
  };
}
