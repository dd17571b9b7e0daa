import { readFile, stat } from 'node:fs/promises';
import { messageOf, UsageError } from '../../domain/errors.js';
import { checkCardSize } from './sizes.js';

/** The bytes of a card on this machine, unless it is over a limit. */
export async function readCardFile(file: string): Promise<Buffer> {
  const unreadable = (error: unknown): never => {
    throw new UsageError(`${file} cannot be read (${messageOf(error)}). Check the path and its permissions.`);
  };
  const found = await stat(file).catch(unreadable);
  if (!found.isFile()) throw new UsageError(`${file} is not a file. Give a character card, as PNG, JSON or CHARX.`);
  checkCardSize({ name: file, size: found.size });
  return readFile(file).catch(unreadable);
}
