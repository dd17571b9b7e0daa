import { setTimeout as sleep } from 'node:timers/promises';
import { CoterieError, messageOf } from '../../domain/errors.js';

export const STALL_MS = 30_000;
const RETRY_PAUSES_MS = [200, 2000, 10_000];

interface DownloadOptions {
  /** From the first byte up to, and not including, the second. */
  range?: [number, number];
  onBytes?: (received: number, total: number) => void;
}

/** HF_ENDPOINT is the variable that the hub's own clients read for a mirror. */
function hubUrl(model: string, file: string): URL {
  const hub = process.env.HF_ENDPOINT || 'https://huggingface.co';
  return new URL(`${hub.replace(/\/$/, '')}/${model}/resolve/main/${file}`);
}

export async function download(model: string, file: string, { range, onBytes }: DownloadOptions = {}): Promise<Buffer> {
  const url = hubUrl(model, file);
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error('no data for 30 s')), STALL_MS);
  try {
    const response = await fetch(url, {
      headers: range ? { range: `bytes=${range[0]}-${range[1] - 1}` } : {},
      signal: stalled.signal,
    });
    if (response.status !== (range ? 206 : 200)) throw new Error(`HTTP ${response.status}`);
    if (response.headers.get('content-type')?.startsWith('text/html')) throw new Error('a web page came in its place');
    const total = Number(response.headers.get('content-length'));
    const chunks: Uint8Array[] = [];
    let received = 0;
    for await (const chunk of response.body ?? []) {
      timer.refresh();
      chunks.push(chunk);
      received += chunk.length;
      if (received < total) onBytes?.(received, total);
    }
    if (range && received !== range[1] - range[0]) throw new Error('it was cut short');
    onBytes?.(received, received);
    return Buffer.concat(chunks);
  } catch (error) {
    const reason = messageOf((error instanceof Error && error.cause) || error) || 'no connection';
    throw new CoterieError(`${model} could not be downloaded from ${url.host} (${reason}). Check the connection.`);
  } finally {
    clearTimeout(timer);
    stalled.abort();
  }
}

/** For the parts of a file of gigabytes, where one dropped connection should not end the whole download. */
export async function downloadPatiently(model: string, file: string, options: DownloadOptions): Promise<Buffer> {
  for (const pause of RETRY_PAUSES_MS) {
    const bytes = await download(model, file, options).catch(() => sleep(pause, undefined));
    if (bytes) return bytes;
  }
  return download(model, file, options);
}
