import { messageOf } from '../../domain/errors.js';
import type { Progress } from '../../ports/model.js';
import type { FromChild, ToChild } from './model-process.js';

type Handler<Request, Reply> = (
  request: Request,
  signal: AbortSignal,
  onText: (textSoFar: string) => void,
) => Promise<Reply>;

const PROGRESS_EVERY_MS = 100;

function explain(error: unknown, runtime: string): string {
  const missing = error instanceof Error && 'code' in error && String(error.code).endsWith('MODULE_NOT_FOUND');
  return missing
    ? `The package that runs it is not installed. Run "npm install ${runtime}" where Coterie is installed, with -g if it is global.`
    : messageOf(error);
}

/**
 * The child's end of `model-process.ts`. `load` runs at the first request, and again at the next if it failed.
 * `runtime` is the optional package that it needs.
 */
export function serve<Request, Reply>(
  runtime: string,
  load: (progress: Progress) => Promise<Handler<Request, Reply>>,
): void {
  const running = new Map<number, AbortController>();
  let loading: Promise<Handler<Request, Reply>> | undefined;
  let reportedAt = 0;

  const send = (message: FromChild<Reply>): void => void process.send?.(message);
  const progress: Progress = (task, done, total) => {
    if (done < total && performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
    reportedAt = performance.now();
    send({ progress: [task, done, total] });
  };

  process.on('message', async (message: ToChild<Request>) => {
    const { id } = message;
    if ('abort' in message) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    try {
      loading ??= load(progress).catch((error: unknown) => {
        loading = undefined;
        throw error;
      });
      const handle = await loading;
      send({ id, reply: await handle(message.request, controller.signal, (text) => send({ id, text })) });
    } catch (error) {
      send({ id, error: explain(error, runtime) });
    } finally {
      running.delete(id);
    }
  });

  // Ctrl-C reaches the whole process group, but the parent may still want the reply that is being written.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  process.on('disconnect', () => process.exit());
}
