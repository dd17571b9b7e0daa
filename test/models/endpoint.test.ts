import { inspect } from 'node:util';
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { createModel } from '../../src/app/models.js';
import { readSettings } from '../../src/app/settings.js';
import { ModelError } from '../../src/domain/errors.js';
import { guessDialect } from '../../src/infra/openai/dialect.js';
import { requestBody } from '../../src/infra/openai/request.js';
import type { ModelRequest } from '../../src/ports/model.js';
import { estimateTokens } from '../../src/text/tokens.js';
import { type ChatBody, type FakeModel, startFakeModel } from '../fakes/model.js';

// Test files share the modules that they load, and this one needs its own.
vi.hoisted(() => vi.resetModules());
afterAll(() => void vi.resetModules());

const pauses = vi.hoisted((): number[] => []);
vi.mock('node:timers/promises', () => ({ setTimeout: async (ms: number) => void pauses.push(ms) }));

const KEY = 'sk-test-0123456789';
const REQUEST: ModelRequest = {
  purpose: 'reply',
  maxTokens: 100,
  messages: [
    { role: 'system', content: 'You are Kofi.' },
    { role: 'user', content: 'Dana: should I move?' },
  ],
};
const TOOL = { name: 'change_stage', description: 'Moves on.', parameters: { type: 'object' } };

let fake: FakeModel;
beforeEach(async () => {
  pauses.length = 0;
  fake = await startFakeModel({ reply: () => 'Go and see.' });
});
afterEach(() => fake.close());

const open = (environment = {}) =>
  createModel(
    readSettings({ OPENAI_BASE_URL: fake.url, OPENAI_API_KEY: KEY, COTERIE_MODEL: 'main', ...environment }),
    () => {},
  );
const ask = async (request: Partial<ModelRequest> = {}, environment = {}) =>
  (await open(environment)).complete({ ...REQUEST, ...request });
const failure = (work: Promise<unknown>): Promise<ModelError> =>
  work.then(
    () => expect.unreachable('it answered'),
    (error) => error,
  );
const never = () => new Promise<string>(() => {});

describe('a request', () => {
  test('holds only what every provider takes', async () => {
    expect(await ask()).toMatchObject({ text: 'Go and see.', toolCalls: [], cutOff: false });
    expect(fake.requests).toEqual([{ model: 'main', messages: REQUEST.messages, max_tokens: 100 }]);
    expect(fake.headers.authorization).toBe(`Bearer ${KEY}`);
  });

  test('uses the newer name of the cap for OpenAI alone', () => {
    expect(guessDialect({ host: 'api.openai.com', hosted: true }).cap).toBe('max_completion_tokens');
    expect(guessDialect({ host: 'openrouter.ai', hosted: true }).cap).toBe('max_tokens');
  });

  test('needs no key', async () => {
    expect((await ask({}, { OPENAI_API_KEY: '' })).text).toBe('Go and see.');
  });

  test.each(['/', '/chat/completions'])('arrives when the address was pasted with %s', async (ending) => {
    expect((await ask({}, { OPENAI_BASE_URL: fake.url + ending })).text).toBe('Go and see.');
  });

  test("goes to the model for its purpose, or to the persona's own", async () => {
    for (const request of [{}, { purpose: 'route' }, { purpose: 'summary' }, { model: 'own' }] as const) {
      await ask(request, { COTERIE_ROUTER_MODEL: 'cheap' });
    }
    expect(fake.requests.map(({ model }) => model)).toEqual(['main', 'cheap', 'cheap', 'own']);
  });

  test('carries images, and no half of an emoji', async () => {
    const url = 'data:image/png;base64,AAAA';
    await ask(
      { messages: [{ role: 'user', content: 'Look 🙂🙂'.slice(0, -1), images: [url] }] },
      { COTERIE_VISION: 'on' },
    );
    expect(fake.requests[0]!.messages[0]!.content).toEqual([
      { type: 'text', text: 'Look 🙂' },
      { type: 'image_url', image_url: { url } },
    ]);
  });
});

describe('an answer', () => {
  const raw = (message: object) => ({ raw: { choices: [{ message, finish_reason: 'stop' }] } });

  test('may be a tool call alone', async () => {
    const toolCalls = [{ name: TOOL.name, input: { stage: 'action' } }];
    fake.reply = () => ({ toolCalls });
    expect(await ask({ tools: [TOOL] })).toMatchObject({ text: '', toolCalls });
    expect(fake.requests[0]!.tools).toEqual([{ type: 'function', function: TOOL }]);
  });

  test('keeps its text beside a broken tool call, and is counted without usage', async () => {
    fake.reply = () => raw({ content: 'Onward.', tool_calls: [{ function: { name: 'x', arguments: '{"sta' } }] });
    expect(await ask()).toMatchObject({ text: 'Onward.', toolCalls: [], cutOff: false, tokens: 11 });
  });

  test('says when it was cut off', async () => {
    fake.reply = () => ({ content: 'Go and', finishReason: 'length' });
    expect(await ask()).toMatchObject({ text: 'Go and', cutOff: true });
    expect(fake.requests).toHaveLength(1);
  });

  test.each([
    { content: '<think>Hmm.</think>\n\nGo.' },
    { content: 'Hmm.\n</think>\nGo.' },
    { content: '<THINKING>Hmm.</THINKING>Go.<think>Or' },
    { content: '[THINK]Hmm.[/THINK]Go.' },
    { content: 'Go.', reasoning: 'Hmm.' },
    { content: 'Go.', reasoning_content: 'Hmm.' },
    {
      content: [
        { type: 'thinking', text: 'Hmm.' },
        { type: 'text', text: 'Go.' },
      ],
    },
  ])('leaves its reasoning behind: %j', async (message) => {
    fake.reply = () => raw(message);
    expect((await ask()).text).toBe('Go.');
  });

  test.each([
    { content: '<think>First I should', finishReason: 'length' },
    { content: null, finishReason: 'length' },
    { status: 400, raw: { error: { message: 'The max_tokens or model output limit was reached.' } } },
    {
      raw: {
        choices: [{ message: { content: 'G' }, finish_reason: 'length' }],
        usage: { prompt_tokens: 20, completion_tokens: 1, total_tokens: 120 },
      },
    },
  ])('gets room to reason from then on, after %j', async (spentOnReasoning) => {
    fake.reply = (body) => (body.max_tokens > 1000 ? 'Go.' : spentOnReasoning);
    const model = await open({ COTERIE_CONTEXT_TOKENS: '32000' });
    expect((await model.complete(REQUEST)).text).toBe('Go.');
    await model.complete(REQUEST);
    expect(fake.requests.map((body) => body.max_tokens)).toEqual([100, 4196, 4196]);
    expect(fake.requests.map((body) => body.reasoning_effort)).toEqual([undefined, 'none', 'none']);
  });

  test.each([0, 8])("gets that room inside the window of one's own server, after %i exchanges", async (exchanges) => {
    fake.reply = (body) => (body.max_tokens > 1000 ? 'Go.' : { content: '<think>First', finishReason: 'length' });
    const talk = 'and so it went on '.repeat(740 / (1 + 2 * exchanges));
    const exchange = [
      { role: 'user', content: talk },
      { role: 'assistant', content: talk },
    ] as const;
    const messages = [
      REQUEST.messages[0]!,
      ...Array.from({ length: exchanges }, () => exchange).flat(),
      { role: 'user' as const, content: `${talk}Should I move?` },
    ];
    expect((await ask({ messages })).text).toBe('Go.');
    const sent = fake.requests[1]!;
    const texts = sent.messages.map(({ content }) => content);
    expect(estimateTokens(texts.join('')) + sent.max_tokens).toBeLessThanOrEqual(4096);
    expect([texts[0], texts.at(-1), sent.messages[1]!.role]).toEqual([
      'You are Kofi.',
      expect.stringMatching(/Should I move\?$/),
      'user',
    ]);
  });

  test('gets that room on top of the window at a hosted provider, whose own is far larger', () => {
    const dialect = { ...guessDialect({ host: 'openrouter.ai', hosted: true }), reasons: true };
    expect(requestBody('main', REQUEST, dialect, 4096).max_tokens).toBe(4196);
  });

  test.each([
    ['Go. <tool_call>{"name": "change_stage", "arguments": {"stage": "action"}}</tool_call>', 'Go.', 1],
    ['{"name": "change_stage", "parameters": {"stage": "action"}}', '', 1],
    ['Go. <tool_call>{"name": "cha', 'Go.', 0],
    ['{"name": "Biscuit"}', '{"name": "Biscuit"}', 0],
  ])('has no tool call left in its text: %s', async (content, text, calls) => {
    fake.reply = () => content;
    const toolCalls = Array(calls).fill({ name: TOOL.name, input: { stage: 'action' } });
    expect(await ask({ tools: [TOOL] })).toMatchObject({ text, toolCalls });
  });

  test('counts as empty when it is all reasoning, and is not paid for over and over', async () => {
    fake.reply = () => ({ content: '<think>First I should', finishReason: 'length' });
    const error = await failure(ask());
    expect(error.fault).toBe('empty');
    expect(inspect(error)).not.toContain('First I should');
    expect(fake.requests).toHaveLength(2);
  });

  test.each([
    [{ content: null }, 'empty'],
    [{ content: ' \n' }, 'empty'],
    [{ content: 'Hmm.</think>' }, 'empty'],
    [{ content: 'Half a', finishReason: 'error' }, 'empty'],
    [{ raw: { choices: [] } }, 'empty'],
    [{ raw: {} }, 'empty'],
    [{ raw: '<html>Welcome</html>' }, 'empty'],
    [{ raw: { error: { message: 'Upstream is busy' } } }, 'unreachable'],
    [{ raw: { error: 'Upstream is busy' } }, 'unreachable'],
    [{ raw: { choices: [{ message: { content: 'Half a' }, error: { code: 429 } }] } }, 'rate'],
  ])('with status 200 and %j is tried a few times', async (reply, fault) => {
    fake.reply = () => reply;
    expect((await failure(ask())).fault).toBe(fault);
    expect(fake.requests).toHaveLength(fault === 'empty' ? 3 : 7);
  });

  test('that is a refusal is not asked for again', async () => {
    fake.reply = () => raw({ content: null, refusal: 'No.' });
    expect((await failure(ask())).message).toContain('declined');
    expect(fake.requests).toHaveLength(1);
  });
});

describe('a refused parameter', () => {
  const everything = { ...REQUEST, temperature: 0.4, json: true, tools: [TOOL] };
  const cases: [string, number, string, (body: ChatBody) => unknown][] = [
    ['cap', 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.", (body) => body.max_tokens],
    ['temperature', 400, "'temperature' can only be 1 with this model", (body) => body.temperature],
    ['json', 422, "'response_format.type' must be 'json_schema' or 'text'", (body) => body.response_format],
    ['tools', 400, 'main does not support tools', (body) => body.tools],
    ['tools', 404, 'No endpoints support tool use', (body) => body.tools],
    ['tools', 500, 'Unsupported param: tools', (body) => body.tools],
    ['system', 400, 'System role not supported', (body) => body.messages[0]!.role === 'system'],
  ];

  test.each(cases)('%s, by %i, is left out from then on, and nothing else is', async (name, status, message, has) => {
    fake.reply = (body) => (has(body) ? { status, raw: { error: { message } } } : 'Go.');
    const model = await open();
    await model.complete(everything);
    await model.complete(everything);
    expect(fake.requests).toHaveLength(3);
    const last = fake.requests[2]!;
    expect(cases.filter((each) => each[0] !== name).every((each) => each[3](last))).toBe(true);
    expect(last.max_tokens ?? last.max_completion_tokens).toBe(100);
    expect(last.messages[0]!.content).toContain('You are Kofi.');

    await model.complete({ ...everything, model: 'other' });
    expect(has(fake.requests[3]!)).toBeTruthy();
  });

  test('is not blamed for an error that outlasts it', async () => {
    fake.failNext({ status: 400, times: 2, body: { error: { message: 'The system is confused' } } });
    const model = await open();
    expect((await failure(model.complete(REQUEST))).fault).toBe('request');
    await model.complete(REQUEST);
    expect(fake.requests[2]!.messages[0]!.role).toBe('system');
  });

  test.each([
    ['Gemini', (message: string) => [{ error: { code: 400, message } }]],
    ['vLLM', (message: string) => ({ object: 'error', message })],
    ['FastAPI', (detail: string) => ({ detail })],
    ['OpenRouter', (raw: string) => ({ error: { message: 'Provider returned error', metadata: { raw } } })],
  ])('is recognised in an error shaped like those of %s', async (_, shape) => {
    fake.reply = (body) => (body.tools ? { status: 400, raw: shape('tools are not enabled') } : 'Go.');
    expect((await ask({ tools: [TOOL] })).text).toBe('Go.');
  });

  test('is offered again if the model only botched a call', async () => {
    fake.failNext({ status: 400, body: { error: { message: 'Failed to call a function', code: 'tool_use_failed' } } });
    const model = await open();
    await model.complete(everything);
    await model.complete(everything);
    expect(fake.requests.map((body) => 'tools' in body)).toEqual([true, false, true]);
  });

  test('may be the effort of reasoning, which gives way before tools do', async () => {
    const refusal = {
      status: 400,
      raw: { error: { message: 'Function tools with reasoning_effort are not supported' } },
    };
    fake.reply = (body) => (body.reasoning_effort ? refusal : '<think>a</think>Go.');
    const model = await open();
    await model.complete(everything);
    expect((await model.complete(everything)).text).toBe('Go.');
    expect(fake.requests.at(-1)).toHaveProperty('tools');
  });

  test('may be any reasoning beside tools', async () => {
    const refusal = {
      status: 400,
      raw: { error: { message: "To use function tools, set reasoning_effort to 'none'." } },
    };
    fake.reply = (body) => (body.tools && body.reasoning_effort !== 'none' ? refusal : 'Go.');
    await ask({ tools: [TOOL] });
    expect(fake.requests.map((body) => 'tools' in body)).toEqual([true, true]);
  });

  test('may be the room for reasoning', async () => {
    fake.reply = (body) =>
      body.max_tokens > 1000
        ? { status: 400, raw: { error: { message: 'max_tokens is too large' } } }
        : '<think>a</think>Go.';
    const model = await open();
    await model.complete(REQUEST);
    expect((await model.complete(REQUEST)).text).toBe('Go.');
  });
});

describe('a failure', () => {
  test.each([
    [401, { message: `Wrong key ${KEY}` }, 'key', 'OPENAI_API_KEY', 1],
    [403, { message: `${KEY} is barred` }, 'request', 'OPENAI_API_KEY', 1],
    [402, { message: 'Pay up' }, 'credit', 'out of credit', 1],
    [429, { message: 'Over quota', code: 'insufficient_quota' }, 'credit', 'out of credit', 1],
    [200, { message: 'Pay up', code: 402 }, 'credit', 'out of credit', 1],
    [404, { message: 'model "main" not found' }, 'model', "model's name", 1],
    [400, { message: 'Too long', code: 'context_length_exceeded' }, 'request', 'COTERIE_CONTEXT_TOKENS', 1],
    [429, { message: 'Slow down' }, 'rate', 'COTERIE_MODEL_CONCURRENCY', 7],
    [503, { message: '\u001b[2JLoading' }, 'unreachable', 'Loading', 7],
  ])('%i %j is a fault of kind %s', async (status, body, fault, remedy, attempts) => {
    fake.failNext({ status, times: 99, body: { error: body } });
    const error = await failure(ask());
    expect(error).toBeInstanceOf(ModelError);
    expect(error).toMatchObject({ fault, message: expect.stringContaining(remedy) });
    expect(inspect(error)).not.toContain(KEY);
    expect(error.message).not.toMatch(/\p{Cc}/u);
    expect(fake.requests).toHaveLength(attempts);
  });

  test('that passes is not noticed', async () => {
    fake.failNext({ status: 500, times: 6 });
    expect((await ask()).text).toBe('Go and see.');
  });

  test('waits for Retry-After', async () => {
    fake.failNext({ status: 429, retryAfter: 12, times: 99 });
    expect((await failure(ask())).fault).toBe('rate');
    expect(pauses).toEqual([12_000, 12_000]);
  });

  test.each([3600, 'Fri, 01 Jan 2100 00:00:00 GMT'])('is reported at once if Retry-After is %s', async (retryAfter) => {
    fake.failNext({ status: 429, retryAfter });
    expect((await failure(ask())).fault).toBe('rate');
  });

  test('to connect names the host', async () => {
    await fake.close();
    expect(await failure(ask())).toMatchObject({
      fault: 'unreachable',
      message: expect.stringContaining(new URL(fake.url).host),
    });
  });

  test('to answer in time names the setting', async () => {
    fake.reply = never;
    expect(await failure(ask({}, { COTERIE_MODEL_TIMEOUT: '1' }))).toMatchObject({
      fault: 'timeout',
      message: expect.stringContaining('COTERIE_MODEL_TIMEOUT'),
    });
  });

  test('from a key pasted with curly quotes says so', async () => {
    expect((await failure(ask({}, { OPENAI_API_KEY: `“${KEY}”` }))).message).toContain('Copy it again');
  });

  test('never shows a password in the address', async () => {
    const error = await failure(ask({}, { OPENAI_BASE_URL: fake.url.replace('//', '//dana:hunter2@') }));
    expect(inspect(error)).not.toContain('hunter2');
  });
});

test.each([
  ['OpenAI', { shutdown_date: '2027-01-14' }],
  ['OpenRouter', { expiration_date: '2027-01-14T00:00:00Z' }],
])('the check warns of a shutdown date, as %s gives it', async (_, dated) => {
  fake.models = [
    { id: 'main', ...dated },
    { id: 'mini', shutdown_date: null },
  ];
  const checks = await (await open({ COTERIE_ROUTER_MODEL: 'mini' })).check();
  expect(checks).toMatchObject([
    { status: 'warn', detail: expect.stringContaining('shuts it down on 2027-01-14') },
    { status: 'ok' },
  ]);
});

test('the check asks both models, and names what the endpoint has in place of a missing one', async () => {
  fake.models = ['main', 'mini'];
  fake.reply = ({ model }) => (model === 'main' ? 'Hello.' : { status: 404, raw: { error: { message: 'Unknown' } } });
  expect(await (await open({ COTERIE_ROUTER_MODEL: 'mimi' })).check()).toMatchObject([
    { name: 'Model', status: 'ok' },
    { name: 'Router model', status: 'fail', detail: expect.stringContaining('main, mini') },
  ]);
});
