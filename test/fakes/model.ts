import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer, json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';

export interface ChatBody {
  model: string;
  messages: { role: string; content: any; tool_calls?: any[]; tool_call_id?: string }[];
  [parameter: string]: any;
}

export interface FakeReply {
  content?: string | null;
  toolCalls?: { name: string; input: unknown }[];
  finishReason?: string;
  /** The content in pieces, each sent when it is ready if a stream was asked for. Throwing drops the connection. */
  chunks?: Iterable<string> | AsyncIterable<string>;
  /** Sent as `reasoning_content`, before the content. */
  reasoning?: string;
  /** Laid over the counts of tokens. */
  usage?: object;
  /** The data of each event of a stream, in place of the fields above. */
  events?: unknown[];
  /** The whole response body, in place of the fields above. */
  raw?: unknown;
  status?: number;
}

export interface FakeFailure {
  status: number;
  times?: number;
  body?: unknown;
  /** Seconds, or an HTTP date. */
  retryAfter?: number | string;
}

export interface FakeModel {
  /** Ends in `/v1`. */
  url: string;
  /** Every chat request but the router's, the failed ones included. */
  requests: ChatBody[];
  routerRequests: ChatBody[];
  embeddingRequests: { model: string; input: string[]; encoding_format?: string }[];
  transcriptionRequests: { model: string; prompt: string; name: string }[];
  speechRequests: { model: string; input: string; voice: string }[];
  /** At first a recording's bytes are its words, and so are those of the speech. */
  transcribe: (recording: string) => object | Promise<object>;
  speak: (input: string) => string | Promise<string>;
  /** Of the latest request. */
  headers: IncomingHttpHeaders;
  /** Names, or whole entries of the listing. */
  models: (string | object)[];
  reply: (body: ChatBody) => string | FakeReply | Promise<string | FakeReply>;
  /** Answers the router, which `reply`, `delayMs` and `failNext` do not affect. At first it agrees with the rules. */
  route: FakeModel['reply'];
  delayMs: number;
  /** False makes it ignore `stream`. */
  streams: boolean;
  /** What a server has beside the OpenAI API, by method and path, such as `GET /props`. */
  pages: Record<string, unknown>;
  /** Applies to the next requests for a completion or for embeddings. */
  failNext(failure: FakeFailure): void;
  close(): Promise<void>;
}

const OPENINGS = ['Start with', 'Think about', 'Write down', 'Look again at', 'Ask a friend about', 'Sleep on', 'Try'];
const SUBJECTS = ['the first step', 'what it costs', 'your best week', 'one small test', 'whatever scares you'];

/** Counts words into buckets, so texts that share words are close. Like some real servers' vectors, it is not unit length. */
function wordVector(text: string): number[] {
  const vector = new Array(64).fill(0.01);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []) vector[crc32(word) % vector.length] += 1;
  return vector;
}

function completion(body: ChatBody, { content = null, toolCalls, finishReason, reasoning, usage }: FakeReply) {
  const tool_calls = toolCalls?.map(({ name, input }, index) => ({
    id: `call_${body.messages.length}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  const prompt_tokens = Math.ceil(JSON.stringify(body.messages).length / 4);
  const completion_tokens = Math.ceil((content?.length ?? 0) / 4);
  return {
    id: 'chatcmpl-fake',
    object: 'chat.completion',
    model: body.model,
    choices: [
      {
        index: 0,
        message: { role: 'assistant', content, reasoning_content: reasoning, tool_calls },
        finish_reason: finishReason ?? (tool_calls ? 'tool_calls' : 'stop'),
      },
    ],
    usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens, ...usage },
  };
}

/** As OpenAI streams: a call's arguments come in pieces, and the usage comes last, if it was asked for. */
async function* eventsOf(body: ChatBody, reply: FakeReply) {
  const event = (delta: object, finish_reason: string | null = null) => ({
    choices: [{ index: 0, delta, finish_reason }],
  });
  yield event({ role: 'assistant', content: '' });
  if (reply.reasoning) yield event({ reasoning_content: reply.reasoning });
  let content = '';
  for await (const piece of reply.chunks ?? reply.content?.match(/\s*\S+|\s+/g) ?? []) {
    content += piece;
    yield event({ content: piece });
  }
  const { choices, usage } = completion(body, { ...reply, content });
  for (const [index, { function: call, ...rest }] of (choices[0]!.message.tool_calls ?? []).entries()) {
    yield event({
      tool_calls: [{ index, ...rest, function: { name: call.name, arguments: call.arguments.slice(0, 5) } }],
    });
    yield event({ tool_calls: [{ index, function: { arguments: call.arguments.slice(5) } }] });
  }
  yield event({}, choices[0]!.finish_reason);
  if (body.stream_options?.include_usage) yield { choices: [], usage };
  yield '[DONE]';
}

async function stream(response: ServerResponse, events: Iterable<unknown> | AsyncIterable<unknown>): Promise<void> {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for await (const data of events) {
    if (response.destroyed) return;
    const line = `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;
    await new Promise((resolve) => response.write(line, resolve));
  }
  response.end();
}

export function isRouterCall(body: ChatBody | undefined): boolean {
  return Boolean(body?.response_format) && String(body?.messages?.[0]?.content).startsWith('You route');
}

/** The speakers that the router's prompt gives as the rules' guess, and no danger. */
export function agreeWithRules({ messages }: ChatBody): string {
  const guess = /^Guess: (\[.*\])$/m.exec(messages.at(-1)?.content)?.[1] ?? '[]';
  return `{"speakers": ${guess}, "danger": false}`;
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const type = request.headers['content-type'] ?? '';
  if (!type.startsWith('multipart/')) return json(request);
  const form = await new Response(await buffer(request), { headers: { 'content-type': type } }).formData();
  return Object.fromEntries(form);
}

function send(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': typeof body === 'string' ? 'text/html' : 'application/json' });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

/** An OpenAI-compatible server on loopback. */
export async function startFakeModel(
  options: Partial<Pick<FakeModel, 'reply' | 'delayMs' | 'models'>> & { port?: number } = {},
): Promise<FakeModel> {
  const failures: (FakeFailure & { times: number })[] = [];
  let replies = 0;

  const server = createServer(async (request, response) => {
    try {
      const route = `${request.method} ${request.url}`;
      const body: any = request.method === 'POST' ? await bodyOf(request) : undefined;
      fake.headers = request.headers;
      const routing = isRouterCall(body);
      if (route === 'POST /v1/chat/completions') (routing ? fake.routerRequests : fake.requests).push(body);
      if (route === 'POST /v1/embeddings') fake.embeddingRequests.push(body);

      if (route in fake.pages) return send(response, 200, fake.pages[route]);
      const failure = routing || !route.startsWith('POST /v1/') ? undefined : failures.find(({ times }) => times > 0);
      if (failure) {
        failure.times--;
        if (failure.retryAfter !== undefined) response.setHeader('retry-after', failure.retryAfter);
        return send(response, failure.status, failure.body ?? { error: { message: `Failed with ${failure.status}` } });
      }
      if (route === 'GET /v1/models') {
        return send(response, 200, {
          object: 'list',
          data: fake.models.map((id) => (typeof id === 'string' ? { id, object: 'model' } : id)),
        });
      }
      if (route === 'POST /v1/embeddings') {
        const data = [body.input].flat().map((text, index) => ({ index, embedding: wordVector(text) }));
        return send(response, 200, { object: 'list', model: body.model, data });
      }
      if (route === 'POST /v1/audio/transcriptions') {
        fake.transcriptionRequests.push({ model: body.model, prompt: body.prompt, name: body.file.name });
        return send(response, 200, await fake.transcribe(await body.file.text()));
      }
      if (route === 'POST /v1/audio/speech') {
        fake.speechRequests.push(body);
        const audio = await fake.speak(body.input);
        return void response.writeHead(200, { 'content-type': 'audio/mpeg' }).end(audio);
      }
      if (route !== 'POST /v1/chat/completions') return send(response, 404, '404 page not found');

      if (fake.delayMs > 0 && !routing) await sleep(fake.delayMs, undefined, { ref: false });
      const answer = await (routing ? fake.route : fake.reply)(body);
      const reply = typeof answer === 'string' ? { content: answer } : answer;
      if (body.stream && fake.streams && !reply.raw && !reply.status) {
        return await stream(response, reply.events ?? eventsOf(body, reply));
      }
      let { content } = reply;
      for await (const piece of reply.chunks ?? []) content = (content ?? '') + piece;
      send(response, reply.status ?? 200, reply.raw ?? completion(body, { ...reply, content }));
    } catch (error) {
      if (response.headersSent) return void response.destroy();
      send(response, 500, { error: { message: String(error) } });
    }
  });
  await new Promise<void>((resolve) => server.listen(options.port ?? 0, '127.0.0.1', resolve));

  const fake: FakeModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: [],
    routerRequests: [],
    route: agreeWithRules,
    embeddingRequests: [],
    transcriptionRequests: [],
    speechRequests: [],
    transcribe: (text) => ({ text }),
    speak: (input) => input,
    headers: {},
    models: options.models ?? ['fake'],
    delayMs: options.delayMs ?? 0,
    streams: true,
    pages: {},
    reply:
      options.reply ??
      (() => {
        replies++;
        return `${OPENINGS[replies % OPENINGS.length]} ${SUBJECTS[replies % SUBJECTS.length]}, take ${replies}.`;
      }),
    failNext: (failure) => void failures.push({ ...failure, times: failure.times ?? 1 }),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
  return fake;
}
