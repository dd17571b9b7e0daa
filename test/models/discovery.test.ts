import { describe, expect, test } from 'vitest';
import { readSettings } from '../../src/app/settings.js';
import { createEndpoint } from '../../src/infra/openai/endpoint.js';
import { Profile } from '../../src/infra/openai/profile.js';
import { REQUEST, useEndpoint } from './support.js';

const endpoint = useEndpoint();
const abilities = async (environment = {}) => (await endpoint.open(environment)).abilities({ purpose: 'reply' });

const SEEING = {
  id: 'main',
  context_length: 200_000,
  architecture: { input_modalities: ['text', 'image'] },
  supported_parameters: ['tools'],
  pricing: { prompt: '0.000002', completion: '0.00001', input_cache_read: '0.0000002' },
};

describe("a model's window and senses", () => {
  test.each([
    ['OpenRouter', SEEING, { contextTokens: 200_000, takesImages: true, takesTools: true }],
    ['vLLM', { id: 'main', max_model_len: 16_384 }, { contextTokens: 16_384, takesImages: false }],
    ['Groq', { id: 'main', context_window: 131_072 }, { contextTokens: 131_072 }],
    [
      'Mistral',
      { id: 'main', max_context_length: 9000, capabilities: { function_calling: false } },
      { takesTools: false },
    ],
    ['nonsense', { id: 'main', context_length: -1, architecture: 7, pricing: null }, { contextTokens: 4096 }],
  ])('are read from a listing like that of %s', async (_, entry, expected) => {
    endpoint.fake.models = [{ id: 'other', context_length: 5000 }, entry];
    expect(await abilities()).toMatchObject(expected);
  });

  test('are read from llama.cpp, whatever the model is called, and its thinking is switched off', async () => {
    endpoint.fake.pages['GET /props'] = { default_generation_settings: { n_ctx: 8192 }, modalities: { vision: true } };
    expect(await abilities({ COTERIE_MODEL: 'any' })).toMatchObject({ contextTokens: 8192, takesImages: true });
    await endpoint.ask();
    expect(endpoint.fake.requests[0]!.chat_template_kwargs).toEqual({ enable_thinking: false });
  });

  test('are read from Ollama once it has loaded the model, and its thinking is switched off', async () => {
    const { fake } = endpoint;
    fake.pages['GET /api/ps'] = { models: [] };
    fake.pages['POST /api/show'] = {
      capabilities: ['vision', 'thinking'],
      model_info: { 'x.context_length': 131_072 },
    };
    const model = await endpoint.open();
    await model.prepare();
    expect(model).toMatchObject({ contextTokens: 4096, takesImages: true, takesTools: false });
    fake.pages['GET /api/ps'] = { models: [{ name: 'main:latest', context_length: 32_768 }] };
    await model.complete(REQUEST);
    expect(fake.requests[0]!.reasoning_effort).toBe('none');
    await expect.poll(() => model.contextTokens).toBe(32_768);
  });

  test('are those of the model that a request goes to', async () => {
    endpoint.fake.models = [SEEING, { id: 'cheap', context_length: 8000 }, { id: 'own', context_length: 9000 }];
    const model = await endpoint.open({ COTERIE_ROUTER_MODEL: 'cheap' });
    expect(await model.abilities({ purpose: 'summary' })).toMatchObject({ contextTokens: 8000, takesImages: false });
    expect(await model.abilities({ purpose: 'reply', model: 'own' })).toMatchObject({ contextTokens: 9000 });
  });

  test('give way to the settings', async () => {
    endpoint.fake.models = [SEEING];
    expect(await abilities({ COTERIE_CONTEXT_TOKENS: '2048', COTERIE_VISION: 'off' })).toMatchObject({
      contextTokens: 2048,
      takesImages: false,
    });
  });

  test('are assumed where nothing can be learned', async () => {
    await endpoint.fake.close();
    expect(await abilities()).toMatchObject({ contextTokens: 4096, takesImages: false });
    const hosted = createEndpoint({ baseUrl: endpoint.fake.url.replace('http', 'https'), timeoutMs: 1000 });
    const profile = new Profile('main', hosted, {});
    await profile.ready();
    expect(profile.abilities).toMatchObject({ contextTokens: 32_000, takesImages: true });
  });

  test('are told by the check, with where they come from', async () => {
    endpoint.fake.models = [SEEING, 'own'];
    expect(await (await endpoint.open()).check(['own', 'main'])).toMatchObject([
      {
        status: 'ok',
        detail: expect.stringMatching(/200,000 tokens \(as it reports\).*Images: yes.*\$2 in and \$10 out/),
      },
      { status: 'ok', detail: expect.stringMatching(/^own .*4,096 tokens \(assumed/) },
    ]);
    expect(await (await endpoint.open({ COTERIE_CONTEXT_TOKENS: '300000' })).check()).toMatchObject([
      { status: 'warn' },
    ]);
  });
});

describe('what an answer costs', () => {
  const usage = { prompt_tokens: 1000, total_tokens: 1100, prompt_tokens_details: { cached_tokens: 500 } };

  test.each([
    ['the listing', {}, {}, 0.0021, 650],
    ['the setting', { COTERIE_PRICES: 'x=1/1, main = $4 / $20 / 2,' }, {}, 0.005, 850],
    ["the provider's own figure", {}, { cost: 0.5 }, 0.5, 650],
  ])('follows %s, with cached tokens at their discount', async (_, environment, told, cost, tokens) => {
    endpoint.fake.models = [SEEING];
    endpoint.fake.reply = () => ({ content: 'Go.', usage: { ...usage, ...told } });
    expect(await endpoint.ask({}, environment)).toMatchObject({ tokens, usage: { cost: expect.closeTo(cost, 9) } });
  });

  test('is unknown with no price', async () => {
    expect((await endpoint.ask()).usage.cost).toBeUndefined();
  });

  test.each(['0.25/2', 'main=0,25/2', 'main=1', 'main=-1/2'])('cannot be set as %s', (COTERIE_PRICES) => {
    expect(() => readSettings({ COTERIE_PRICES })).toThrow(/COTERIE_PRICES.*MODEL=IN\/OUT/);
  });
});
