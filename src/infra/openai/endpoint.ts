import OpenAI, { APIError } from 'openai';
import type { ModelError } from '../../domain/errors.js';
import type { Backoff } from '../../util/async.js';
import { retry } from '../../util/async.js';
import { Client } from './client.js';
import { attemptsFor, explain } from './failures.js';

const FIRST_PAUSE_MS = 400;
/** A Retry-After that would go past this in all is reported rather than waited out, because someone is waiting for the reply. */
const PATIENCE_MS = 30_000;

export interface EndpointOptions {
  /** OpenAI itself when left out. */
  baseUrl?: string;
  apiKey?: string;
  timeoutMs: number;
}

export interface Endpoint {
  host: string;
  /** Reached over HTTPS, as hosted providers are, and one's own server seldom is. */
  hosted: boolean;
  /** Makes a request about `model`, again where that can help, and turns its failure into a `ModelError`. */
  call<T>(
    model: string,
    request: (client: OpenAI, signal: AbortSignal) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T>;
}

function pauseAfter(error: unknown, attempt: number): number {
  const retryAfter = error instanceof APIError ? error.headers?.get('retry-after') : undefined;
  const asked = retryAfter ? Number(retryAfter) * 1000 || Date.parse(retryAfter) - Date.now() : 0;
  return Math.max(asked || 0, FIRST_PAUSE_MS * attempt * (0.5 + Math.random()));
}

/**
 * The SDK's own timeout ends at the headers, and some providers send those long before the answer.
 * `AbortSignal.timeout` would keep every finished request in memory until its time was up.
 */
async function withDeadline<T>(
  ms: number,
  signal: AbortSignal | undefined,
  request: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const ending = new AbortController();
  const end = (): void => ending.abort();
  const timer = setTimeout(end, ms);
  signal?.addEventListener('abort', end);
  try {
    return await request(ending.signal);
  } catch (error) {
    throw ending.signal.aborted ? new OpenAI.APIConnectionTimeoutError() : error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
  }
}

export function createEndpoint({
  baseUrl = 'https://api.openai.com/v1',
  apiKey,
  timeoutMs,
}: EndpointOptions): Endpoint {
  const { host, protocol } = new URL(baseUrl);
  const client = new Client({
    baseURL: baseUrl.replace(/\/chat\/completions\/?$/, ''),
    apiKey: apiKey ?? 'none',
    timeout: timeoutMs,
    maxRetries: 0,
    logLevel: 'off',
  });

  return {
    host,
    hosted: protocol === 'https:',
    async call(model, request, signal) {
      const explained = (error: unknown): ModelError => explain(error, { host, model, apiKey, timeoutMs });
      let paused = 0;
      const backoff: Backoff = (error, attempt) => {
        const pause = pauseAfter(error, attempt);
        paused += pause;
        return attempt < attemptsFor(explained(error)) && paused <= PATIENCE_MS ? pause : undefined;
      };
      try {
        signal?.throwIfAborted();
        return await retry(() => withDeadline(timeoutMs, signal, (either) => request(client, either)), backoff, {
          signal,
        });
      } catch (error) {
        signal?.throwIfAborted();
        throw explained(error);
      }
    },
  };
}
