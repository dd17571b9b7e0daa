// What an endpoint says of its models, in each provider's own words.

import { z } from 'zod';
import { SECOND } from '../../domain/time.js';
import type { Abilities } from '../../ports/model.js';
import { type Endpoint, lenient } from './endpoint.js';

const LIST_TIMEOUT_MS = 10 * SECOND;

/** What is not known is undefined. */
export interface Facts extends Partial<Abilities> {
  /** When the provider stops serving it. */
  endsAt?: number;
  /** The server can be told that it should not think. */
  thinkingSwitch?: 'effort' | 'template';
  /** The endpoint may have more to tell once the model has answered. */
  unsure?: boolean;
}

const Window = lenient(z.int().positive());
const Names = lenient(z.array(z.string()));
/** A router that does not know its price in advance gives -1. */
const PerToken = z.string().min(1).transform(Number).pipe(z.number().nonnegative());

/** OpenAI and OpenRouter each have a name for it, and give a date or seconds since 1970. */
const EndDate = lenient(
  z.union([z.number().transform((seconds) => seconds * SECOND), z.string().transform(Date.parse)]).pipe(z.number()),
);

const Listed = z
  .object({
    id: z.string(),
    created: z.number().catch(0),
    shutdown_date: EndDate,
    // OpenRouter
    expiration_date: EndDate,
    context_length: Window,
    architecture: lenient(z.object({ input_modalities: Names })),
    supported_parameters: Names,
    pricing: lenient(z.object({ prompt: PerToken, completion: PerToken, input_cache_read: lenient(PerToken) })),
    // vLLM, Groq, Anthropic
    max_model_len: Window,
    context_window: Window,
    max_input_tokens: Window,
    // Mistral
    max_context_length: Window,
    capabilities: lenient(z.object({ vision: lenient(z.boolean()), function_calling: lenient(z.boolean()) })),
  })
  .transform(({ id, created, pricing, capabilities, ...model }): Facts & { id: string; created: number } => ({
    id: id.replace(/\p{Cc}/gu, ''),
    created,
    endsAt: model.shutdown_date ?? model.expiration_date,
    contextTokens:
      model.context_length ??
      model.max_model_len ??
      model.context_window ??
      model.max_input_tokens ??
      model.max_context_length,
    takesImages: model.architecture?.input_modalities?.includes('image') ?? capabilities?.vision,
    takesTools: model.supported_parameters?.includes('tools') ?? capabilities?.function_calling,
    price: pricing && { prompt: pricing.prompt, answer: pricing.completion, cached: pricing.input_cache_read },
    thinkingSwitch: model.max_model_len ? 'template' : undefined,
  }));

const Listing = z.object({ data: z.array(Listed) });

/** A listing does not say what a model is for, but these are the providers' words for the other kinds. */
const NOT_FOR_CHAT = /embed|rerank|moderation|whisper|transcribe|tts|audio|realtime|image|dall-e|sora/i;

/** The models that an endpoint serves: those for chat first, and of those the newest. */
export async function listModels(endpoint: Endpoint): Promise<z.infer<typeof Listed>[]> {
  const body = await endpoint.call(
    '',
    (client, signal) => client.get('/models', { signal }),
    AbortSignal.timeout(LIST_TIMEOUT_MS),
  );
  return Listing.parse(body).data.sort(
    (a, b) => Number(NOT_FOR_CHAT.test(a.id)) - Number(NOT_FOR_CHAT.test(b.id)) || b.created - a.created,
  );
}

/** Gemini lists `models/NAME`, and Ollama `NAME:latest`. */
const plainName = (id: string): string => id.replace(/^models\/|:latest$/g, '').toLowerCase();

/** Undefined where the endpoint has no such page, or answers in another shape. */
type Ask = <Page>(schema: z.ZodType<Page>, path: string, body?: object) => Promise<Page | undefined>;

async function askListing(ask: Ask, model: string): Promise<Facts | undefined> {
  const listed = (await ask(Listing, 'models'))?.data ?? [];
  // OpenRouter does not list the variants that only choose a provider.
  const [exact, base] = [model, model.replace(/:(nitro|floor|online|exacto)$/, '')].map((name) =>
    listed.find(({ id }) => plainName(id) === plainName(name)),
  );
  return exact ?? base;
}

const LlamaCppProps = z.object({
  default_generation_settings: z.object({ n_ctx: Window }),
  modalities: lenient(z.object({ vision: z.boolean() })),
  chat_template_caps: lenient(z.object({ supports_tools: z.boolean() })),
});

async function askLlamaCpp(ask: Ask, model: string): Promise<Facts | undefined> {
  let props = await ask(LlamaCppProps, '../props');
  if (!props) return undefined;
  // A server of several models has no window of its own.
  if (!props.default_generation_settings.n_ctx)
    props = await ask(LlamaCppProps, `../props?model=${encodeURIComponent(model)}`);
  return {
    contextTokens: props?.default_generation_settings.n_ctx,
    takesImages: props?.modalities?.vision,
    takesTools: props?.chat_template_caps?.supports_tools,
    thinkingSwitch: 'template',
    unsure: !props,
  };
}

const OllamaLoaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: Window })) });
const OllamaModel = z.object({ capabilities: Names, parameters: lenient(z.string()) });

/** Only the window that is loaded counts. The model's own is often thirty times that. */
async function askOllama(ask: Ask, model: string): Promise<Facts | undefined> {
  const running = await ask(OllamaLoaded, '../api/ps');
  if (!running) return undefined;
  const loaded = running.models.find(({ name }) => plainName(name) === plainName(model));
  const { capabilities, parameters = '' } = (await ask(OllamaModel, '../api/show', { model })) ?? {};
  return {
    contextTokens: loaded?.context_length ?? Window.parse(Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1])),
    takesImages: capabilities?.includes('vision'),
    takesTools: capabilities?.includes('tools'),
    thinkingSwitch: capabilities?.includes('thinking') ? 'effort' : undefined,
    unsure: !loaded,
  };
}

/** Never fails, and asks nothing twice: a reply may be waiting for it. */
export async function discover(endpoint: Endpoint, model: string, signal: AbortSignal): Promise<Facts> {
  let failed = false;
  const ask: Ask = async (schema, path, body) => {
    const page = await endpoint.look(path, body, signal).catch(() => {
      failed = true;
    });
    return schema.safeParse(page).data;
  };
  const listed = await askListing(ask, model);
  const ofServer = listed?.contextTokens
    ? undefined
    : ((await askLlamaCpp(ask, model)) ?? (await askOllama(ask, model)));
  const { contextTokens, takesImages, takesTools, price, endsAt, thinkingSwitch } = listed ?? {};
  const known = [{ contextTokens, takesImages, takesTools, price, endsAt, thinkingSwitch }, ofServer ?? {}]
    .flatMap(Object.entries)
    .filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries(known), unsure: failed || ofServer?.unsure };
}
