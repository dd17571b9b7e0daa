import { describe, expect, test } from 'vitest';
import type { ChatMessage } from '../../src/ports/model.js';
import type { ChatBody } from '../fakes/model.js';
import { REQUEST, refusal, TOOL, useEndpoint } from './support.js';

const endpoint = useEndpoint();

describe('a prompt that is refused as too long', () => {
  const talk = 'and so it went on '.repeat(100);
  const messages: ChatMessage[] = [
    REQUEST.messages[0]!,
    { role: 'user', content: `The file begins. ${talk.repeat(8)}` },
    ...Array.from({ length: 20 }, (_, n) => ({ role: n % 2 ? 'user' : 'assistant', content: `${talk}${n}` }) as const),
  ];
  const size = ({ messages, max_tokens }: ChatBody) => JSON.stringify(messages).length / 4 + max_tokens;

  test.each([
    ["This model's maximum context length is 3000 tokens. However, you requested 12700 tokens.", 400, 3000],
    ['request (12700 tokens) exceeds the available context size (3000 tokens), try increasing it', 400, 3000],
    ['prompt is too long: 12700 tokens > 3000 maximum', 400, 3000],
    ['The input token count (12700) exceeds the maximum number of tokens allowed (3000).', 400, 3000],
    ['Request too large for model `main` on tokens per minute (TPM): Limit 3000, Requested 12700', 413, 3000],
    ['Context size has been exceeded.', 500, expect.toSatisfy((window) => window > 1500 && window < 4000)],
  ])('is sent again, shorter, and the window is remembered: %s', async (message, status, window) => {
    const { fake } = endpoint;
    fake.reply = (body) => (size(body) > 3000 ? refusal(message, status) : 'Go.');
    const model = await endpoint.open({ COTERIE_CONTEXT_TOKENS: '32000' });
    expect((await model.complete({ ...REQUEST, messages })).text).toBe('Go.');
    const sent = fake.requests.at(-1)!.messages;
    expect(sent.map(({ role }) => role).join()).toMatch(/^system,user(,assistant,user)+$/);
    expect([sent[1]!.content, sent.at(-1)!.content]).toEqual([expect.stringMatching(/^The file/), `${talk}19`]);
    expect(model.contextTokens).toEqual(window);
  });

  test('fails if nothing is short enough, and teaches nothing', async () => {
    endpoint.fake.reply = () => refusal('Context size has been exceeded.');
    const model = await endpoint.open();
    await expect(model.complete({ ...REQUEST, messages })).rejects.toThrow('too long');
    expect(model.contextTokens).toBe(4096);
  });
});

test.each([
  [400, 'Invalid content type. image_url is only supported by certain models.', false],
  [500, 'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj', false],
  [404, 'No endpoints found that support image input', false],
  [400, 'You uploaded an unsupported image.', true],
  [400, 'The image was stopped by our safety system', true],
  [413, 'Payload too large', true],
  [500, 'Internal error', true],
])('an image that gets %i "%s" does not lose the reply', async (status, message, takesImages) => {
  const { fake } = endpoint;
  fake.reply = ({ messages }) => (Array.isArray(messages[1]!.content) ? refusal(message, status) : 'Go.');
  const model = await endpoint.open({ COTERIE_VISION: 'on' });
  const messages = REQUEST.messages.with(1, { role: 'user', content: 'Look', images: ['data:image/png;base64,AAAA'] });
  expect((await model.complete({ ...REQUEST, messages })).text).toBe('Go.');
  expect(fake.requests.at(-1)!.messages[1]!.content).toMatch(/^Look\n.*could not be shown/);
  expect(model.takesImages).toBe(takesImages);
});

describe('reasoning', () => {
  test('that is neither shown nor counted is noticed when it takes the place of the answer', async () => {
    const starved = { content: 'Well, I', finishReason: 'length', usage: { completion_tokens: 100 } };
    endpoint.fake.reply = (body) => (body.max_tokens > 100 ? 'Well, I would go.' : starved);
    expect((await endpoint.ask()).text).toBe('Well, I would go.');
  });

  test("is switched off at one's own server", async () => {
    const { fake } = endpoint;
    fake.reply = (body) => (body.reasoning_effort === 'none' ? '<think>\n\n</think>Go.' : '<think>Hmm.</think>Go.');
    const model = await endpoint.open();
    for (let turn = 0; turn < 3; turn++) await model.complete(REQUEST);
    expect(fake.requests[2]).toMatchObject({
      reasoning_effort: 'none',
      chat_template_kwargs: { enable_thinking: false },
    });
  });

  test.each(['ignores', 'refuses'])('is kept low by a model that %s that', async (manner) => {
    const { fake } = endpoint;
    fake.reply = (body) =>
      body.reasoning_effort === 'none' && manner === 'refuses'
        ? refusal("'reasoning_effort' does not support 'none'")
        : { reasoning: 'Hmm.', content: 'Go.' };
    const model = await endpoint.open();
    for (let turn = 0; turn < 3; turn++) await model.complete(REQUEST);
    expect(fake.requests.at(-1)!.reasoning_effort).toBe('low');
  });
});

test.each([
  ['whatever is said loses them', /./, false],
  ['for good reason keeps them', /move/, true],
])('a model that calls tools on every turn %s', async (_, calledFor, keeps) => {
  const { fake } = endpoint;
  fake.reply = ({ tools, messages }) =>
    tools && calledFor.test(messages.at(-1)!.content) ? { toolCalls: [{ name: TOOL.name, input: {} }] } : 'Go.';
  const model = await endpoint.open();
  for (let turn = 0; turn < 9; turn++) await model.complete({ ...REQUEST, tools: [TOOL] });
  expect([model.takesTools, 'tools' in fake.requests.at(-1)!, fake.requests.length]).toEqual([keeps, keeps, 10]);
});
