import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { type CallToolResult, ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { CoterieError, messageOf } from '../../domain/errors.js';
import { MINUTE, SECOND } from '../../domain/time.js';
import type { Check, Monitor } from '../../ports/monitor.js';
import type { RemoteTool, ToolServer } from '../../ports/tool-server.js';
import { ifWithin, inBackground } from '../../util/async.js';
import type { ServerEntry } from './config.js';
import { type Connection, connect } from './connection.js';

/** After the first attempt to connect has begun, a turn waits this long for the list of tools. */
const FIRST_WAIT = 5 * SECOND;
const PAUSE = { first: SECOND, longest: MINUTE };
/** The caller's signal ends a call, and the SDK would otherwise do so after a minute. */
const NO_TIMEOUT = 60 * MINUTE;
const PING_TIMEOUT = 5 * SECOND;
const CHECK_TIMEOUT = 20 * SECOND;

function textOf({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return `${part.name}: ${part.uri}`;
    return part.type === 'resource' && 'text' in part.resource ? part.resource.text : `(${part.type}, not shown)`;
  });
  return parts.join('\n') || (structuredContent ? JSON.stringify(structuredContent) : 'Done.');
}

/** The server answered, if only with an error. */
function isAnswer(error: unknown): error is McpError {
  return (
    error instanceof McpError && error.code !== ErrorCode.ConnectionClosed && error.code !== ErrorCode.RequestTimeout
  );
}

/** A server that has restarted refuses the old session, without running anything. */
function sessionEnded(error: unknown): boolean {
  return error instanceof StreamableHTTPError && (error.code === 404 || error.code === 400);
}

/** Keeps one connection to a server, from when its tools are first asked for. */
export function createToolServer(entry: ServerEntry, monitor: Monitor): ToolServer {
  const { name, spaces } = entry;
  const closing = new AbortController();
  let current: Promise<Connection> | undefined;
  /** Its tools stay on offer while it is down, so that a call can say so. */
  let latest: Connection | undefined;
  let firstAttempt: Promise<unknown> | undefined;
  let pause = PAUSE.first;
  let timer: NodeJS.Timeout | undefined;

  function drop(attempt: Promise<Connection>): void {
    if (current !== attempt) return;
    current = undefined;
    void attempt.then(({ client }) => client.close()).catch(() => {});
    if (closing.signal.aborted) return;
    timer = setTimeout(connection, pause).unref();
    pause = Math.min(PAUSE.longest, 2 * pause);
  }

  function connection(): Promise<Connection> {
    if (current) return current;
    clearTimeout(timer);
    const attempt = inBackground(connect(entry, closing.signal));
    current = attempt;
    attempt.then(
      (connected) => {
        latest = connected;
        connected.client.onclose = () => drop(attempt);
        monitor.event('toolServerConnected', { server: name, tools: connected.tools.length });
      },
      () => {
        if (!closing.signal.aborted)
          monitor.alert(`mcp:${name}`, `The MCP server "${name}" cannot be reached. "coterie doctor" shows why.`);
        drop(attempt);
      },
    );
    return attempt;
  }

  async function call(
    tool: RemoteTool,
    input: Record<string, unknown>,
    signal: AbortSignal,
    again = false,
  ): Promise<string> {
    const attempt = connection();
    const { client } = await attempt.catch(() => Promise.reject(new CoterieError('Its server cannot be reached.')));
    let result: CallToolResult;
    try {
      result = (await client.callTool({ name: tool.name, arguments: input }, undefined, {
        signal,
        timeout: NO_TIMEOUT,
      })) as CallToolResult;
    } catch (error) {
      if (signal.aborted) {
        // One slow call is no reason to break off the others. A server that answers nothing is started again.
        client.ping({ timeout: PING_TIMEOUT }).catch((failure) => isAnswer(failure) || drop(attempt));
        throw error;
      }
      if (isAnswer(error)) throw new CoterieError(error.message);
      drop(attempt);
      if (!again && (tool.readOnly || sessionEnded(error))) return call(tool, input, signal, true);
      throw new CoterieError(`Its server broke off${tool.readOnly ? '' : ', so it may or may not have happened'}.`);
    }
    pause = PAUSE.first;
    if (result.isError) throw new CoterieError(textOf(result));
    return textOf(result);
  }

  return {
    name,
    spaces,
    async tools() {
      firstAttempt ??= ifWithin(FIRST_WAIT, connection()).catch(() => {});
      await firstAttempt;
      return latest?.tools;
    },
    call: (tool, input, signal) => call(tool, input, signal),
    check: () => check(entry),
    async close() {
      closing.abort();
      clearTimeout(timer);
      await current?.then(({ client }) => client.close()).catch(() => {});
    },
  };
}

async function check(entry: ServerEntry): Promise<Check> {
  const name = `MCP ${entry.name}`;
  const signal = AbortSignal.timeout(CHECK_TIMEOUT);
  try {
    const { client, tools } = await connect(entry, signal);
    await client.close();
    const names = (readOnly: boolean): string =>
      tools.flatMap((tool) => (tool.readOnly === readOnly ? tool.name : [])).join(', ') || 'none';
    const where = entry.spaces ? `only in ${entry.spaces.join(', ') || 'no space'}` : 'in every space';
    return { name, status: 'ok', detail: `${where}\nRead-only: ${names(true)}\nAfter a yes: ${names(false)}` };
  } catch (error) {
    const cause = signal.aborted ? `No answer within ${CHECK_TIMEOUT / SECOND} s.` : messageOf(error);
    return { name, status: 'fail', detail: `${cause} Check its entry in COTERIE_MCP_CONFIG.` };
  }
}
