import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { resolveModelFile } from 'node-llama-cpp';
import { CoterieError, messageOf } from '../../domain/errors.js';
import type { Progress } from '../../ports/model.js';
import { cannotSave } from './cache.js';
import type { Choice } from './choice.js';
import { download, STALL_MS } from './hub.js';
import { repack } from './repack/repack.js';

/** The model's file, if this machine has it. */
export async function findWeights({ gguf, folder, repack: made }: Choice): Promise<string | undefined> {
  if (made && existsSync(made.path)) return made.path;
  return gguf && resolveModelFile(gguf, { directory: folder, download: false, cli: false }).catch(() => undefined);
}

/** The downloader tries again for many minutes without a word, so a stall ends it here. */
function downloadGguf({ name, folder }: Choice, address: string, progress: Progress): Promise<string> {
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error('no data for 30 s')), STALL_MS);
  let received = 0;
  return new Promise<string>((resolve, reject) => {
    stalled.signal.onabort = () => reject(stalled.signal.reason);
    resolveModelFile(address, {
      directory: folder,
      cli: false,
      deleteTempFileOnCancel: false,
      signal: stalled.signal,
      onProgress({ downloadedSize, totalSize }) {
        if (downloadedSize === received) return;
        received = downloadedSize;
        timer.refresh();
        progress(`Downloading ${name}`, downloadedSize, totalSize);
      },
    }).then(resolve, reject);
  }).finally(() => clearTimeout(timer));
}

/** Some mirrors of the hub serve safetensors and no GGUF. */
export async function fetchWeights(choice: Choice, progress: Progress): Promise<string> {
  const { gguf, folder, repack: made } = choice;
  try {
    await mkdir(folder, { recursive: true });
    if (!made) return await downloadGguf(choice, gguf as string, progress);
    // So that a hub that cannot be reached is reported at once.
    await download(made.model, 'config.json');
    const path = gguf && (await downloadGguf(choice, gguf, progress).catch(() => undefined));
    if (!path) await repack(made.model, made.path, made.bits, progress);
    return path || made.path;
  } catch (error) {
    if (error instanceof CoterieError) throw error;
    if (error instanceof Error && 'syscall' in error) throw cannotSave(error);
    throw new CoterieError(
      `${gguf ?? choice.name} could not be downloaded (${messageOf(error)}). Check the address and the connection.`,
    );
  }
}
