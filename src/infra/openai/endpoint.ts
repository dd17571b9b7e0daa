import OpenAI, { APIConnectionTimeoutError, APIError } from 'openai';
import { z } from 'zod';
import { ModelError, messageOf } from '../../domain/errors.js';
import type { Backoff } from '../../util/async.js';
import { retry } from '../../util/async.js';

/** A field that is passed over where a provider gives it some other shape. */
export const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

const Nested = z.object({
  error: z.looseObject({ message: z.string(), metadata: z.object({ raw: z.string() }).optional().catch(undefined) }),
});

/** The shapes of providers' error bodies, each turned into OpenAI's. */
const ProviderError = z.union([
  // OpenRouter's own message is "Provider returned error". What went wrong is in `raw`.
  Nested.transform(({ error }) => ({ error: { ...error, message: error.metadata?.raw ?? error.message } })),
  // Gemini
  z.tuple([Nested]).transform(([body]) => body),
  // vLLM, Mistral, and whatever else is built on FastAPI
  z.looseObject({ message: z.string() }).transform((error) => ({ error })),
  z.object({ detail: z.string() }).transform(({ detail }) => ({ error: { message: detail } })),
]);

/** The SDK reports an error of any shape but OpenAI's as "no body", which hides both the cause and the remedy. */
export class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    message: string | undefined,
    headers: Headers,
  ): APIError {
    return super.makeStatusError(status, ProviderError.safeParse(body).data ?? body, message, headers);
  }
}

/** The settings that an error tells the operator to check. */
interface SetBy {
  url: string;
  key: string;
}

const USUAL: SetBy = { url: 'OPENAI_BASE_URL', key: 'OPENAI_API_KEY' };

interface Context {
  setBy?: SetBy;
  host: string;
  model: string;
  apiKey: string | undefined;
  timeoutMs: number;
}

const OUT_OF_CREDIT = /insufficient_quota|billing_hard_limit|credit balance|insufficient (credits?|balance)/i;
const UNKNOWN_MODEL =
  /model_(not_found|decommissioned)|(invalid|unknown|not a valid) model|model\b.{0,120}(not found|not exist)/i;
const BAD_KEY = /invalid_api_key|(invalid|incorrect|valid) api key|api key not valid/i;
export const TOO_LONG =
  /context[ _](length|size|window|limit)|too many tokens|(prompt|input) is too long|input token count|request too large for model|reduce the length of the messages/i;

const ErrorBody = z.object({ error: z.union([z.string().min(1), z.looseObject({ code: z.unknown().optional() })]) });

/** Some providers answer 200 with an `error`, whose `code` is the status they would have sent. */
export function throwIfErrorBody(body: unknown): void {
  const { data } = ErrorBody.safeParse(body);
  if (!data) return;
  const error = typeof data.error === 'string' ? { message: data.error, code: undefined } : data.error;
  throw new APIError(Number(error.code) || 500, error, undefined, undefined);
}

/** The model spent its whole token limit on reasoning. Another attempt would cost as much, so none is made. */
export class OutOfTokensError extends ModelError {}

/** How many attempts a request that fails like this gets in all. */
function attemptsFor(failure: ModelError): number {
  if (failure.fault === 'unreachable' || failure.fault === 'rate') return 7;
  return failure.fault === 'empty' && !(failure instanceof OutOfTokensError) ? 3 : 1;
}

/** The provider's words on one short line. Some quote the key back, and an address may hold a password. */
function quote(text: string, apiKey: string | undefined): string {
  const safe = apiKey ? text.replaceAll(apiKey, '[key]') : text;
  return safe
    .slice(0, 1000)
    .replace(/\/\/[^\s/]*@/g, '//')
    .slice(0, 200)
    .replace(/<(!doctype|html).*/is, 'and a web page')
    .replace(/[\s\p{Cc}]+/gu, ' ');
}

function rootCause(error: unknown): string {
  if (error instanceof Error && error.cause) return rootCause(error.cause);
  return messageOf(error) || 'no connection';
}

function explainStatus(error: APIError<number>, { host, model, apiKey, setBy = USUAL }: Context): ModelError {
  const { status } = error;
  const details = `${error.code} ${error.type} ${error.message}`;
  const said = quote(error.message, apiKey);

  if (status === 402 || OUT_OF_CREDIT.test(details)) {
    return new ModelError('credit', `The account at ${host} is out of credit. Add some, or use another endpoint.`);
  }
  if (status === 401 || BAD_KEY.test(details)) {
    const cause = apiKey ? 'refused the key' : 'needs a key';
    return new ModelError('key', `${host} ${cause}. Set ${setBy.key} to a current key from that provider.`);
  }
  if (status === 429) {
    return new ModelError('rate', `${host} is limiting requests (${said}). Wait, or lower COTERIE_MODEL_CONCURRENCY.`);
  }
  if (status >= 500 || status === 408 || status === 409) {
    return new ModelError('unreachable', `${host} failed (${said}). Check its status or its log.`);
  }
  if (status === 404 || status === 405 || UNKNOWN_MODEL.test(details)) {
    return new ModelError(
      'model',
      `${host} does not serve "${model}" (${said}). Check the model's name, and ${setBy.url}, which usually ends in /v1.`,
    );
  }
  if (status === 413 || TOO_LONG.test(details)) {
    return new ModelError(
      'request',
      `The prompt is too long for "${model}". Give it a larger window, or set COTERIE_CONTEXT_TOKENS to the one that it has.`,
    );
  }
  const remedy = `Check that ${setBy.key} may use "${model}", or choose another model.`;
  return new ModelError('request', `${host} refused the request (${said}). ${remedy}`);
}

/** The original error is not kept as the cause, because it could carry the key into a log. */
export function explain(error: unknown, context: Context): ModelError {
  const { host, model, apiKey, timeoutMs, setBy = USUAL } = context;
  if (error instanceof ModelError) return error;
  if (error instanceof APIConnectionTimeoutError) {
    return new ModelError(
      'timeout',
      `"${model}" at ${host} was silent for ${timeoutMs / 1000} s. Raise COTERIE_MODEL_TIMEOUT, or use a faster model.`,
    );
  }
  if (apiKey && /[^ -~]/.test(apiKey)) {
    return new ModelError(
      'key',
      `${setBy.key} holds a character that no key has, such as a curly quote. Copy it again.`,
    );
  }
  if (error instanceof APIError && error.status) return explainStatus(error as APIError<number>, context);
  const cause = error instanceof SyntaxError ? 'its answer is not JSON' : quote(rootCause(error), apiKey);
  return new ModelError(
    'unreachable',
    `${host} cannot be reached (${cause}). Check that it is running, and that ${setBy.url} is right.`,
  );
}

const FIRST_PAUSE_MS = 400;
/** The most that the pauses between attempts may add up to, since someone is waiting for the reply. */
const MAX_PAUSED_MS = 30_000;

export interface EndpointOptions {
  /** OpenAI itself when left out. */
  baseUrl?: string;
  apiKey?: string;
  timeoutMs: number;
  setBy?: SetBy;
}

export interface Endpoint {
  host: string;
  /** Reached over HTTPS, as hosted providers are, and one's own server seldom is. */
  hosted: boolean;
  /**
   * Makes a request about `model`, retries where that can help, and turns its failure into a `ModelError`.
   * `heard` starts the timeout again.
   */
  call<T>(
    model: string,
    request: (client: OpenAI, signal: AbortSignal, heard: () => void) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T>;
  /** One try at a page, by its path from the base address. Undefined if there is none such, or it is not for this key. */
  look(path: string, body: object | undefined, signal: AbortSignal): Promise<unknown>;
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
  request: (signal: AbortSignal, heard: () => void) => Promise<T>,
): Promise<T> {
  const ending = new AbortController();
  const end = (): void => ending.abort();
  const timer = setTimeout(end, ms);
  signal?.addEventListener('abort', end);
  try {
    return await request(ending.signal, () => void timer.refresh());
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
  setBy,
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
    async look(path, body, signal) {
      const url = new URL(path, client.baseURL.replace(/\/?$/, '/')).href;
      try {
        return await (body ? client.post(url, { body, signal }) : client.get(url, { signal }));
      } catch (error) {
        if (error instanceof APIError && error.status < 500 && error.status !== 429) return undefined;
        throw error;
      }
    },
    async call(model, request, signal) {
      const explained = (error: unknown): ModelError => explain(error, { host, model, apiKey, timeoutMs, setBy });
      let paused = 0;
      const backoff: Backoff = (error, attempt) => {
        const pause = pauseAfter(error, attempt);
        paused += pause;
        return attempt < attemptsFor(explained(error)) && paused <= MAX_PAUSED_MS ? pause : undefined;
      };
      try {
        signal?.throwIfAborted();
        return await retry(
          () => withDeadline(timeoutMs, signal, (either, heard) => request(client, either, heard)),
          backoff,
          {
            signal,
          },
        );
      } catch (error) {
        signal?.throwIfAborted();
        throw explained(error);
      }
    },
  };
}
