import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { packagePath } from '../util/package.js';

const twoAtOnce = pLimit(2);

/** A page's title and its main text, without menus, scripts and markup. Empty if it has no text. */
export function readHtml(html: string, signal: AbortSignal): Promise<string> {
  return twoAtOnce(async () => {
    signal.throwIfAborted();
    const worker = new Worker(packagePath('dist', 'src', 'text', 'html-worker.js'), { workerData: html, execArgv: [] });
    const [text] = await once(worker, 'message', { signal }).finally(() => void worker.terminate());
    return text;
  });
}
