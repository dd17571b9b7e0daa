import { PlatformError, UsageError } from '../../src/domain/errors.js';
import type { Context } from './command.js';

/** The file that came with a command. Check its size first. */
export async function download({ core, platform }: Context, upload: NonNullable<Context['upload']>): Promise<Buffer> {
  try {
    return Buffer.from(await platform.download(upload));
  } catch (error) {
    if (!(error instanceof PlatformError)) throw error;
    core.monitor.event('platformProblem', { platform: platform.name, cause: error.message });
    throw new UsageError('That file could not be fetched. Upload it again.');
  }
}
