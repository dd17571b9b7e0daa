import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { CoterieError, messageOf } from '../../domain/errors.js';

/** Outside the data folder and node_modules, so that a backup leaves the models out and a reinstall keeps them. */
export function modelFolder(directory: string | undefined, name: string): string {
  const userCache = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), '.cache');
  return resolve(directory ?? join(userCache, 'coterie', 'models'), name);
}

export function cannotSave(error: unknown): CoterieError {
  return new CoterieError(
    `The model cannot be saved (${messageOf(error)}). Set COTERIE_MODELS_DIR to a folder that is writable and has room.`,
  );
}

/**
 * A file appears whole or not at all. So a run that is cut off leaves only good files, which the next one keeps,
 * and two processes at once only do the same work twice.
 */
export async function ensureFile(path: string, make: () => Promise<Uint8Array>): Promise<void> {
  if (existsSync(path)) return;
  const content = await make();
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, content, { flush: true });
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw cannotSave(error);
  }
}
