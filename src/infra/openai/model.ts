import type OpenAI from 'openai';
import { ModelError, messageOf } from '../../domain/errors.js';
import { dayOf } from '../../domain/time.js';
import type { Abilities, Completion, Model, ModelRequest, Usage } from '../../ports/model.js';
import type { Check } from '../../ports/monitor.js';
import type { ListedModel } from './endpoint.js';
import { createEndpoint, type EndpointOptions, listModels, OutOfTokensError } from './endpoint.js';
import { adapt, type Dialect, guessDialect, isBadGeneration, requestBody } from './request.js';
import { type ModelResponse, readResponse, wordsSoFar } from './response.js';
import { readBody } from './stream.js';

interface EndpointModelOptions extends EndpointOptions {
  model: string;
  routerModel: string;
  contextTokens: number;
  takesImages: boolean;
}

/** What a cached token of a prompt costs, as a share of another. */
const CACHED_SHARE = 0.25;

function sumOf(a: Usage, b: Usage): Usage {
  const cost = b.cost === undefined ? undefined : (a.cost ?? 0) + b.cost;
  return { prompt: a.prompt + b.prompt, cached: a.cached + b.cached, answer: a.answer + b.answer, cost };
}

export function createEndpointModel(options: EndpointModelOptions): Model {
  const endpoint = createEndpoint(options);

  const dialects = new Map<string, Dialect>();
  // On Node 20, `AbortSignal.any` with a signal that lives as long as the model would leak a little for each request.
  const underWay = new Set<AbortController>();
  let closed = false;

  /** Adapts the request to each refusal. It ends, since each round drops a feature or, once, adds room for reasoning. */
  async function negotiate(
    client: OpenAI,
    model: string,
    asked: ModelRequest,
    heard: () => void,
  ): Promise<ModelResponse> {
    let dialect = dialects.get(model) ?? guessDialect(endpoint);
    let request = asked;
    let spent: Usage = { prompt: 0, cached: 0, answer: 0 };
    let shown = '';
    for (;;) {
      const body = requestBody(model, request, dialect, options.contextTokens);
      try {
        const response = await client.chat.completions.create(body, { signal: request.signal }).asResponse();
        const whole = await readBody(response, (content) => {
          heard();
          const words = wordsSoFar(content, request, dialect.beginsInThought);
          if (words !== shown) request.onText?.(words);
          shown = words;
        });
        const answer = readResponse(whole, request);
        spent = sumOf(spent, answer.usage);
        const spentOnReasoning = !dialect.reasons && answer.cutOff && (answer.reasoned || !answer.text);
        dialect = {
          ...dialect,
          reasons: dialect.reasons || answer.reasoned || spentOnReasoning,
          beginsInThought: answer.beganInThought || (dialect.beginsInThought && answer.cutOff),
        };
        // Kept only once it has worked, so that a misread error cannot switch a feature off for good.
        dialects.set(model, dialect);
        if (!spentOnReasoning) return { ...answer, usage: spent };
      } catch (error) {
        if (isBadGeneration(body, error)) {
          request = { ...request, tools: undefined, json: false };
          continue;
        }
        const next = adapt(dialect, body, error);
        if (!next) throw error;
        dialect = next;
      }
    }
  }

  async function ask(client: OpenAI, model: string, request: ModelRequest, heard: () => void): Promise<Completion> {
    const { text, toolCalls, cutOff, usage, refused } = await negotiate(client, model, request, heard);
    const tokens = Math.ceil(usage.prompt - usage.cached * (1 - CACHED_SHARE) + usage.answer);
    if (text || toolCalls.length > 0) return { text, toolCalls, cutOff, usage, tokens };
    const who = `"${model}" at ${endpoint.host}`;
    if (refused) throw new ModelError('request', `${who} declined to answer. If it often does, choose another model.`);
    if (cutOff) {
      throw new OutOfTokensError(
        'empty',
        `${who} spent all of its tokens on reasoning. Raise COTERIE_CONTEXT_TOKENS if its window is larger, or choose a model that reasons less.`,
      );
    }
    throw new ModelError(
      'empty',
      `${who} gave an empty answer. Check that it is a chat model, and that OPENAI_BASE_URL is an OpenAI-compatible API.`,
    );
  }

  const modelFor = ({ model, purpose }: Pick<ModelRequest, 'purpose' | 'model'>): string =>
    model ?? (purpose === 'reply' ? options.model : options.routerModel);

  function abilitiesOf(model: string): Abilities {
    const { contextTokens, takesImages } = options;
    return { contextTokens, takesImages, takesTools: !dialects.get(model)?.refuses.has('tools') };
  }

  function complete(request: ModelRequest): Promise<Completion> {
    const model = modelFor(request);
    const stop = new AbortController();
    underWay.add(stop);
    if (closed) stop.abort();
    const abort = (): void => stop.abort(request.signal?.reason);
    if (request.signal?.aborted) abort();
    request.signal?.addEventListener('abort', abort);
    return endpoint
      .call(model, (client, signal, heard) => ask(client, model, { ...request, signal }, heard), stop.signal)
      .finally(() => {
        request.signal?.removeEventListener('abort', abort);
        underWay.delete(stop);
      });
  }

  async function checkModel(name: string, model: string): Promise<Check> {
    const served = (): Promise<ListedModel[]> => listModels(endpoint).catch(() => []);
    try {
      await complete({ purpose: 'reply', model, messages: [{ role: 'user', content: 'Say hello.' }], maxTokens: 16 });
    } catch (error) {
      const others = error instanceof ModelError && error.fault === 'model' ? (await served()).slice(0, 8) : [];
      const offer = others.length > 0 ? ` Among its models: ${others.map(({ id }) => id).join(', ')}.` : '';
      return { name, status: 'fail', detail: messageOf(error) + offer };
    }
    const detail = `${model} at ${endpoint.host} answers.`;
    const endsAt = (await served()).find(({ id }) => id === model)?.endsAt;
    if (!endsAt) return { name, status: 'ok', detail };
    return {
      name,
      status: 'warn',
      detail: `${detail} Its provider shuts it down on ${dayOf(endsAt)}. Choose another before then, with "coterie init".`,
    };
  }

  return {
    label: `${options.model} at ${endpoint.host}`,
    contextTokens: options.contextTokens,
    takesImages: options.takesImages,
    get takesTools() {
      return abilitiesOf(options.model).takesTools;
    },
    abilities: async (request) => abilitiesOf(modelFor(request)),
    small: false,
    metered: true,
    prepare: async () => {},
    complete,
    check: () =>
      Promise.all([
        checkModel('Model', options.model),
        ...(options.routerModel === options.model ? [] : [checkModel('Router model', options.routerModel)]),
      ]),
    async close() {
      closed = true;
      for (const stop of underWay) stop.abort();
    },
  };
}
