import { describe, expect, test, vi } from 'vitest';
import { createEndpoint } from '../../src/infra/openai/endpoint.js';
import type { ModelRequest } from '../../src/ports/model.js';
import { REQUEST, refusal, TOOL, useEndpoint } from './support.js';

const endpoint = useEndpoint();

async function streamed(request: Partial<ModelRequest> = {}) {
  const seen: string[] = [];
  return { seen, ...(await endpoint.ask({ ...request, onText: (text) => seen.push(text) })) };
}
const delta = (delta: object, finish_reason?: string) => ({ choices: [{ delta, finish_reason }] });

describe('a streamed answer', () => {
  test('is shown as it grows, without its reasoning, and is counted as the provider counts it', async () => {
    const usage = { prompt_tokens: 1000, total_tokens: 1010, prompt_tokens_details: { cached_tokens: 800 } };
    endpoint.fake.reply = () => ({ reasoning: 'Hmm.', chunks: ['<think>Or', ' not</think>', 'Go', ' on.'], usage });
    expect(await streamed()).toMatchObject({
      seen: ['Go', 'Go on.'],
      text: 'Go on.',
      usage: { prompt: 1000, cached: 800, answer: 10 },
      tokens: 410,
    });
  });

  test('has its tool calls put together, and shows none that were written out', async () => {
    const toolCalls = ['action', 'review'].map((stage) => ({ name: TOOL.name, input: { stage } }));
    endpoint.fake.reply = () => ({ chunks: ['Go.', '<tool_call>{"na', 'me": 1}</tool_call>'], toolCalls });
    expect(await streamed({ tools: [TOOL] })).toMatchObject({ seen: ['Go.'], toolCalls });
  });

  test('may give its calls whole, and with no index', async () => {
    const call = (id: string) => delta({ tool_calls: [{ id, function: { name: 'roll', arguments: '{}' } }] });
    endpoint.fake.reply = () => ({ events: [call('a'), call('b'), '[DONE]'] });
    expect((await streamed({ tools: [TOOL] })).toolCalls).toMatchObject([{ id: 'a' }, { id: 'b' }]);
  });

  test('is held back once the model is known to begin in thought', async () => {
    endpoint.fake.reply = () => ({ chunks: ['Hmm.', '</think>', 'Go.'] });
    const model = await endpoint.open();
    await model.complete(REQUEST);
    const onText = vi.fn();
    await model.complete({ ...REQUEST, onText });
    expect(onText.mock.calls).toEqual([['Go.']]);
  });

  test('still comes from an endpoint that ignores the wish', async () => {
    endpoint.fake.streams = false;
    expect(await streamed()).toMatchObject({ seen: [], text: 'Go and see.' });
  });

  test.each([
    ['stream_options', 'Extra inputs are not permitted: stream_options', 3],
    ['stream', 'Your organization must be verified to stream this model.', 0],
  ])('still comes from one that refuses %s', async (key, message, pieces) => {
    endpoint.fake.reply = (body) => (body[key] ? refusal(message) : 'Go and see.');
    expect(await streamed()).toMatchObject({ seen: { length: pieces }, text: 'Go and see.' });
  });

  test.each([[[]], [[{ error: { message: 'Upstream died' } }]]])('begins anew if it ends in %j', async (ending) => {
    const { fake } = endpoint;
    fake.reply = () => (fake.requests.length > 1 ? 'Go.' : { events: [delta({ content: 'Half a' }), ...ending] });
    expect(await streamed()).toMatchObject({ seen: ['Half a', 'Go.'], text: 'Go.' });
  });

  test('is stopped by its signal', async () => {
    const stop = new AbortController();
    async function* chunks() {
      yield 'Go';
      await new Promise(() => {});
    }
    endpoint.fake.reply = () => ({ chunks: chunks() });
    await expect(endpoint.ask({ signal: stop.signal, onText: () => stop.abort('stale') })).rejects.toBe('stale');
  });
});

test('a timeout means silence, not a slow answer', async ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const call = createEndpoint({ timeoutMs: 1000 }).call('main', async (_, signal, heard) => {
    for (const pause of [900, 900, 900, 1000]) {
      expect(signal.aborted).toBe(false);
      heard();
      vi.advanceTimersByTime(pause);
    }
    signal.throwIfAborted();
  });
  await expect(call).rejects.toMatchObject({ fault: 'timeout' });
  expect.assertions(5);
});

describe('the result of a tool', () => {
  async function round(request: Partial<ModelRequest>) {
    const { fake } = endpoint;
    const answer = fake.reply;
    const call = {
      id: 'c1',
      type: 'function',
      function: { name: 'roll', arguments: '{"dice":"d6"}' },
      extra_content: 'x',
    };
    fake.reply = () => ({ raw: { choices: [{ message: { tool_calls: [call], reasoning_content: 'Hmm.' } }] } });
    const { text, toolCalls } = await endpoint.ask({ tools: [TOOL] });
    fake.reply = answer;
    const messages: ModelRequest['messages'] = [
      ...REQUEST.messages,
      { role: 'assistant', content: text, toolCalls },
      { role: 'tool', content: 'a four', toolCallId: toolCalls[0]!.id },
    ];
    await endpoint.ask({ messages, ...request });
    return { call, sent: fake.requests.at(-1)! };
  }

  test('goes back under the id of its call, with the thought that led to it', async () => {
    const { call, sent } = await round({ tools: [TOOL], toolChoice: 'none' });
    expect(sent.tool_choice).toBe('none');
    expect(sent.messages.slice(2)).toEqual([
      { role: 'assistant', content: null, tool_calls: [call], reasoning_content: 'Hmm.' },
      { role: 'tool', content: 'a four', tool_call_id: 'c1' },
    ]);
  });

  test('is told in words to a model whose template has no place for it', async () => {
    endpoint.fake.reply = ({ messages }) =>
      messages.length > 2 ? refusal('Conversation roles must alternate') : 'Go.';
    const { sent } = await round({ tools: [TOOL] });
    expect(sent.messages).toMatchObject([
      { role: 'system' },
      { content: expect.stringMatching(/move\?.*roll.*a four/s) },
    ]);
  });
});
