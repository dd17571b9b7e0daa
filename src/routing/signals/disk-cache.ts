import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { z } from 'zod';
import { packagePath } from '../../util/package.js';

/** Part of every file's name. Raise it when the way of learning changes. */
const FORMAT = 2;

/** What the default embedder makes of the examples and the built-in casts ships ready-made, for a quick first start. */
export const SHIPPED_LESSONS = packagePath('assets', 'signals', 'lessons');

interface CacheEntry<Value> {
  /** Undefined for a file that is missing or damaged. */
  read(): Promise<Value | undefined>;
  /** Resolves to what `read` will give, rounding included, so that every start decides alike. */
  write(value: Value): Promise<Value>;
}

/** Never rejects: on a read-only disk the work is simply done again at the next start. */
async function writeWhole(path: string, text: string): Promise<void> {
  const partial = `${path}.${randomUUID()}`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, text);
    await rename(partial, path);
  } catch {
    await rm(partial, { force: true }).catch(() => {});
  }
}

/** The place on disk for whatever is computed from `inputs`. With no directory, nothing is kept. */
export function cacheEntry<Value>(
  directory: string | undefined,
  kind: string,
  inputs: unknown,
  schema: z.ZodType<Value>,
): CacheEntry<Value> {
  const hash = createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 32);
  const path = directory && join(directory, `${kind}-v${FORMAT}-${hash}.cache`);
  return {
    async read() {
      if (!path) return undefined;
      return readFile(path, 'utf8')
        .then((text) => schema.parse(JSON.parse(text)))
        .catch(() => undefined);
    },
    async write(value) {
      const stored = schema.encode(value);
      if (path) await writeWhole(path, JSON.stringify(stored));
      return schema.parse(stored);
    },
  };
}
