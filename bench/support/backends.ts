import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startMongo, startRedis } from '../../test/support/servers.js';
import type { Defer } from './cleanup.js';
import type { Env } from './processes.js';

export const BACKENDS = ['embedded', 'servers'] as const;
export type BackendName = (typeof BACKENDS)[number];

export interface Servers {
  mongo: Awaited<ReturnType<typeof startMongo>>;
  redis: Awaited<ReturnType<typeof startRedis>>;
  /** The settings for a store and a queue that no other bot has. Redis has room for 16. */
  freshEnv(): Env;
}

export function scratchFolder(defer: Defer): string {
  const folder = mkdtempSync(join(tmpdir(), 'coterie-bench-'));
  defer(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Real servers, unless the back end is the embedded one. */
export async function startServers(backend: BackendName, defer: Defer): Promise<Servers | undefined> {
  if (backend === 'embedded') return undefined;
  const mongo = await startMongo();
  defer(mongo.stop);
  const redis = await startRedis();
  defer(redis.stop);
  let used = 0;
  return {
    mongo,
    redis,
    freshEnv: () => ({ MONGODB_URI: `${mongo.url}/${randomUUID()}`, REDIS_URL: `${redis.url}/${used++}` }),
  };
}
