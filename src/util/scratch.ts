import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Runs `work` in a new folder, which is deleted afterwards. */
export async function inScratchFolder<Result>(
  name: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), `coterie-${name}-`));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
