import { stat } from 'node:fs/promises';
import { DAY, MINUTE, SECOND } from '../../domain/time.js';
import type { Connection } from './connection.js';

interface Scrubber {
  scrub(): Promise<void>;
  /** Does what has been put off, and leaves all rows in the main file. */
  finish(): Promise<void>;
}

/** Writes wait while the file is rebuilt, so a larger one is put off: by minutes at 100 MB, and by up to a day. */
const REBUILT_AT_ONCE_BYTES = 32 * 1024 * 1024;

/** Anyone can cause a rebuild, by deleting a message. The next is not begun at once until this many times its length has passed. */
const REST = 10;

const ignore = (): void => {};

/**
 * `secure_delete` zeroes a deleted row. Older copies of it remain in the write-ahead log,
 * and in the unused space of pages that it once moved out of, which only a rebuild clears.
 */
export function createScrubber(connection: Connection): Scrubber {
  let rebuildLater: NodeJS.Timeout | undefined;
  let emptyLater: NodeJS.Timeout | undefined;
  let restUntil = 0;

  async function emptyLog(): Promise<void> {
    clearTimeout(emptyLater);
    if (await connection.emptyLog()) return;
    // Another process is reading those pages, as a backup does. The caller need not wait for it.
    emptyLater = setTimeout(() => emptyLog().catch(ignore), SECOND).unref();
  }

  function putOffRebuild(ms: number): void {
    rebuildLater ??= setTimeout(() => rebuild().then(emptyLog).catch(ignore), ms).unref();
  }

  async function rebuild(): Promise<void> {
    clearTimeout(rebuildLater);
    rebuildLater = undefined;
    const began = performance.now();
    restUntil = Number.POSITIVE_INFINITY;
    // It needs room for a copy of the file. The rows are deleted either way.
    await connection.rebuild().catch(() => putOffRebuild(DAY));
    restUntil = began + REST * (performance.now() - began);
  }

  return {
    async scrub() {
      const excess = (await stat(connection.file)).size / REBUILT_AT_ONCE_BYTES;
      if (excess > 1) putOffRebuild(Math.min(DAY, excess ** 2 * MINUTE));
      else if (performance.now() < restUntil) putOffRebuild(MINUTE);
      else await rebuild();
      await emptyLog();
    },
    async finish() {
      if (rebuildLater) await rebuild();
      // libsql closes the file only once its statements are collected, so SQLite does not do this by itself.
      await connection.emptyLog().catch(ignore);
      clearTimeout(rebuildLater);
      clearTimeout(emptyLater);
    },
  };
}
