import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { z } from 'zod';

/** Part of every file's name. Raise it when the way of learning changes. */
const FORMAT = 1;

export interface CacheEntry<Value> {
  /** Undefined for a file that is missing or damaged. */
  read(): Promise<Value | undefined>;
  /** Never rejects: on a read-only disk the work is simply done again at the next start. */
  write(value: Value): Promise<void>;
}

/** The place on disk for whatever is computed from `inputs`. With no directory, nothing is kept. */
export function cacheEntry<Value>(
  directory: string | undefined,
  inputs: unknown,
  schema: z.ZodType<Value>,
): CacheEntry<Value> {
  if (directory === undefined) return { read: async () => undefined, write: async () => {} };
  const hash = createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 32);
  const path = join(directory, `signals-v${FORMAT}-${hash}.bin`);
  return {
    read: () =>
      readFile(path)
        .then((bytes) => schema.parse(deserialize(bytes)))
        .catch(() => undefined),
    async write(value) {
      const partial = `${path}.${randomUUID()}`;
      try {
        await mkdir(dirname(path), { recursive: true });
        await writeFile(partial, serialize(value));
        await rename(partial, path);
      } catch {
        await rm(partial, { force: true }).catch(() => {});
      }
    },
  };
}
