import type { Completion, Model, ModelRequest, Price } from '../../ports/model.js';
import { checkModel } from './check.js';
import { createEndpoint, type EndpointOptions } from './endpoint.js';
import { billOf, exchangeWith } from './exchange.js';
import { type Overrides, Profile } from './profile.js';
import { withoutImages } from './request.js';

/** After so many replies in a row that begin with a tool call, a model is put to the test. */
const SUSPECT_AFTER = 4;

interface EndpointModelOptions extends EndpointOptions, Omit<Overrides, 'price'> {
  model: string;
  routerModel: string;
  prices?: ReadonlyMap<string, Price>;
}

/**
 * Some templates, such as Llama 3.1's, order a call whenever tools are present. A game can also need dice on every turn,
 * so the model loses its tools only if it answers a mere greeting with one too.
 */
async function watchToolCalls(profile: Profile, request: ModelRequest, answer: Completion): Promise<Completion> {
  const { purpose, tools, toolChoice, messages, signal } = request;
  if (!tools?.length || toolChoice || messages.at(-1)?.role === 'tool' || profile.trustedWithTools) return answer;
  profile.callsInARow = answer.toolCalls.length > 0 ? profile.callsInARow + 1 : 0;
  if (profile.callsInARow < SUSPECT_AFTER) return answer;
  profile.callsInARow = 0;
  const greeting: ModelRequest = {
    purpose,
    tools,
    signal,
    messages: [{ role: 'user', content: 'Hello!' }],
    maxTokens: 100,
  };
  const test = await exchangeWith(profile, greeting).catch(() => signal?.throwIfAborted());
  if (!test) return answer;
  if (test.toolCalls.length > 0) profile.toolsWithheld.begin();
  else profile.trustedWithTools = true;
  return { ...answer, ...billOf([answer.usage, test.usage], profile.abilities.price) };
}

export function createEndpointModel(options: EndpointModelOptions): Model {
  const { contextTokens, takesImages, prices } = options;
  const endpoint = createEndpoint(options);
  const profiles = new Map<string, Profile>();
  // On Node 20, `AbortSignal.any` with a signal that lives as long as the model would leak a little for each request.
  const underWay = new Set<AbortController>();
  let closed = false;

  function profileOf(name: string): Profile {
    const profile =
      profiles.get(name) ?? new Profile(name, endpoint, { contextTokens, takesImages, price: prices?.get(name) });
    profiles.set(name, profile);
    return profile;
  }
  const main = profileOf(options.model);
  const router = profileOf(options.routerModel);

  async function profileFor({ model, purpose }: Pick<ModelRequest, 'purpose' | 'model'>): Promise<Profile> {
    const profile = model ? profileOf(model) : purpose === 'reply' || purpose === 'draft' ? main : router;
    await profile.ready();
    return profile;
  }

  async function complete(asked: ModelRequest): Promise<Completion> {
    const stop = new AbortController();
    underWay.add(stop);
    if (closed) stop.abort();
    const abort = (): void => stop.abort(asked.signal?.reason);
    if (asked.signal?.aborted) abort();
    asked.signal?.addEventListener('abort', abort);
    try {
      const profile = await profileFor(asked);
      const { takesImages, takesTools } = profile.abilities;
      const request = {
        ...(takesImages ? asked : withoutImages(asked)),
        signal: stop.signal,
        tools: takesTools ? asked.tools : undefined,
      };
      const answer = await exchangeWith(profile, request);
      void profile.refresh();
      return await watchToolCalls(profile, request, answer);
    } finally {
      asked.signal?.removeEventListener('abort', abort);
      underWay.delete(stop);
    }
  }

  return {
    label: `${options.model} at ${endpoint.host}`,
    get contextTokens() {
      return main.abilities.contextTokens;
    },
    get takesImages() {
      return main.abilities.takesImages;
    },
    get takesTools() {
      return main.abilities.takesTools;
    },
    abilities: async (request) => (await profileFor(request)).abilities,
    small: false,
    metered: true,
    prepare: async () => void (await Promise.all([main.ready(), router.ready()])),
    complete,
    check(others = []) {
      const names = [...new Set(others)].filter((name) => name !== main.name && name !== router.name);
      return Promise.all([
        checkModel('Model', main),
        ...(router === main ? [] : [checkModel('Router model', router)]),
        ...names.map((name) => checkModel('Other model', profileOf(name))),
      ]);
    },
    async close() {
      closed = true;
      for (const stop of underWay) stop.abort();
    },
  };
}
