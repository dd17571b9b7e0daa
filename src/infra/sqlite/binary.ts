import { createRequire } from 'node:module';
import { messageOf, UsageError } from '../../domain/errors.js';

/** npm calls the binary for each kind of machine optional, so `--omit=optional` installs none. */
export function checkBinary(): void {
  try {
    // Not `import`: on Node 20, its failure is also thrown where nothing can catch it.
    createRequire(import.meta.url)('libsql');
  } catch (error) {
    throw new UsageError(
      `SQLite's binary for this machine cannot be loaded (${messageOf(error).split('\n')[0]}). Install Coterie again, without --omit=optional, or set MONGODB_URI and REDIS_URL.`,
    );
  }
}
