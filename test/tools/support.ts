import { writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { packagePath } from '../../src/util/package.js';
import type { ChatBody, FakeModel } from '../fakes/model.js';
import { scratchFolder } from '../support/stage.js';

type Call = [name: string, input: unknown];

export const resultsIn = (body: ChatBody | undefined): string[] =>
  body!.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);

export const offeredIn = (body: ChatBody | undefined): string[] =>
  (body!.tools ?? []).map((tool) => tool.function.name);

/** The model makes these calls at once, and then replies. Returns a function that gives the results it last read. */
export function willCall(model: FakeModel, ...calls: Call[]) {
  let results: string[] = [];
  let replies = 0;
  model.reply = (body) => {
    if (!body.tools) return '{}';
    // The test of whether a model calls a tool whatever it is asked.
    if (body.messages.length === 1) return 'Hello.';
    results = resultsIn(body);
    return results.length > 0
      ? `There you are, take ${++replies}.`
      : { toolCalls: calls.map(([name, input]) => ({ name, input })) };
  };
  return () => results;
}

/** A web site on loopback. `host` has the port. */
export async function startSite(listener: RequestListener) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url!);
    listener(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { requests, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

/** The entry for one of the protocol's own reference servers. */
export function referenceServer(name: 'everything' | 'filesystem', ...args: string[]) {
  const program = packagePath('node_modules', '@modelcontextprotocol', `server-${name}`, 'dist', 'index.js');
  return { command: process.execPath, args: [program, ...args] };
}

export function mcpConfig(content: object | string | Buffer) {
  const file = join(scratchFolder(), 'mcp.json');
  const isText = typeof content === 'string' || Buffer.isBuffer(content);
  writeFileSync(file, isText ? content : JSON.stringify({ mcpServers: content }));
  return file;
}
