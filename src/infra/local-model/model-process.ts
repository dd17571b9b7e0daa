import { type ChildProcess, fork } from 'node:child_process';
import { CoterieError } from '../../domain/errors.js';
import type { ModelRequest, Progress } from '../../ports/model.js';
import { packagePath } from '../../util/package.js';

export type ToChild<Request> = { id: number; request: Request } | { id: number; abort: true };
export type FromChild<Reply> =
  | { id: number; reply: Reply }
  | { id: number; text: string }
  | { id: number; error: string }
  | { progress: Parameters<Progress> };

interface Call<Reply> extends Pick<ModelRequest, 'onText'> {
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

interface ModelProcess<Request, Reply> {
  /** Starts the process if it is not running. Aborting rejects at once, with the signal's reason. */
  call(request: Request, options?: Pick<ModelRequest, 'signal' | 'onText'>): Promise<Reply>;
  close(): Promise<void>;
}

/**
 * A process, not a worker thread: native code aborts the whole program if it exits while a thread is in the middle of
 * inference, and a model that runs out of memory should not take the bot with it. `serve.ts` is the other end.
 */
export function createModelProcess<Request, Reply>(
  script: string,
  args: string[],
  progress: Progress,
): ModelProcess<Request, Reply> {
  const waiting = new Map<number, Call<Reply>>();
  let child: ChildProcess | undefined;
  let lastId = 0;
  let closed = false;

  function keepAliveWhileBusy(): void {
    for (const handle of [child, child?.channel]) handle?.[waiting.size > 0 ? 'ref' : 'unref']();
  }

  function receive(message: FromChild<Reply>): void {
    if ('progress' in message) progress(...message.progress);
    else if ('text' in message) waiting.get(message.id)?.onText?.(message.text);
    else if ('error' in message) waiting.get(message.id)?.reject(new CoterieError(message.error));
    else waiting.get(message.id)?.resolve(message.reply);
  }

  function stop(stopped: ChildProcess, cause: string): void {
    if (child !== stopped) return;
    child = undefined;
    stopped.kill('SIGKILL');
    for (const call of waiting.values()) call.reject(new CoterieError(`The model's process stopped (${cause}).`));
  }

  function start(): ChildProcess {
    const started = fork(packagePath('dist', 'src', 'infra', 'local-model', script), args, {
      execArgv: [],
      env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    return started
      .on('message', receive)
      .on('error', (error) => stop(started, error.message))
      .on('exit', (code, signal) => stop(started, signal ? `${signal}, often for lack of memory` : `status ${code}`));
  }

  return {
    async call(request, { signal, onText } = {}) {
      signal?.throwIfAborted();
      if (closed) throw new CoterieError('The model has been closed.');
      const id = ++lastId;
      const abort = (): void => {
        child?.send({ id, abort: true } satisfies ToChild<Request>);
        waiting.get(id)?.reject(signal?.reason);
      };
      signal?.addEventListener('abort', abort);
      try {
        return await new Promise<Reply>((resolve, reject) => {
          waiting.set(id, { resolve, reject, onText });
          child ??= start();
          child.send({ id, request } satisfies ToChild<Request>);
          keepAliveWhileBusy();
        });
      } finally {
        signal?.removeEventListener('abort', abort);
        waiting.delete(id);
        keepAliveWhileBusy();
      }
    },
    async close() {
      closed = true;
      if (child) stop(child, 'closed');
    },
  };
}
