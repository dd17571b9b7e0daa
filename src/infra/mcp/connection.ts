import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { DEFAULT_INHERITED_ENV_VARS, StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type Tool, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { CoterieError, messageOf } from '../../domain/errors.js';
import { MINUTE } from '../../domain/time.js';
import type { RemoteTool } from '../../ports/tool-server.js';
import { VERSION } from '../../util/package.js';
import type { ServerEntry } from './config.js';

/** `npx` may have to download the server first. */
const CONNECT_TIMEOUT = MINUTE;
const MOST_TOOLS = 100;
const LAST_WORDS = 300;

/** One session with a server. */
export interface Connection {
  client: Client;
  /** Follows the server's changes. */
  tools: RemoteTool[];
}

/** The SDK adds some of this process's variables. Of those, a program needs only PATH, except on Windows. */
function environmentOf({ env }: ServerEntry): Record<string, string> {
  const withheld = process.platform === 'win32' ? [] : DEFAULT_INHERITED_ENV_VARS.filter((name) => name !== 'PATH');
  return { ...Object.fromEntries(withheld.map((name) => [name, undefined as never])), ...env };
}

function transportOf(entry: ServerEntry, onStderr: (text: string) => void): Transport {
  const { url, headers, command = '', args, cwd } = entry;
  if (url) return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  const transport = new StdioClientTransport({ command, args, cwd, env: environmentOf(entry), stderr: 'pipe' });
  transport.stderr?.on('data', (chunk) => onStderr(String(chunk)));
  return transport;
}

function remoteTool({ name, title, description, inputSchema, annotations }: Tool): RemoteTool {
  let validate: ((input: unknown) => { errorMessage?: string }) | undefined;
  return {
    name,
    description: description ?? title ?? name,
    parameters: { properties: {}, ...inputSchema },
    readOnly: annotations?.readOnlyHint === true,
    faultIn(input) {
      try {
        validate ??= new AjvJsonSchemaValidator().getValidator(inputSchema);
      } catch {
        // A schema that cannot be compiled is left to its server.
        validate = () => ({});
      }
      return validate(input).errorMessage;
    },
  };
}

async function listTools(client: Client): Promise<RemoteTool[]> {
  const tools: Tool[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.listTools({ cursor });
    tools.push(...page.tools);
    cursor = page.tools.length > 0 ? page.nextCursor : undefined;
  } while (cursor && tools.length < MOST_TOOLS);
  const callable = tools.filter(({ execution }) => execution?.taskSupport !== 'required');
  return callable.slice(0, MOST_TOOLS).map(remoteTool);
}

/** Starts or reaches a server, and lists its tools. The error's message is for the operator. */
export async function connect(entry: ServerEntry, signal: AbortSignal): Promise<Connection> {
  const client = new Client({ name: 'coterie', version: VERSION });
  const connection: Connection = { client, tools: [] };
  const list = async (): Promise<void> => {
    if (client.getServerCapabilities()?.tools) connection.tools = await listTools(client);
  };
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => list().catch(() => {}));
  let lastWords = '';
  const transport = transportOf(entry, (text) => {
    lastWords = (lastWords + text).slice(-LAST_WORDS);
  });
  const giveUp = (): void => void client.close();
  signal.throwIfAborted();
  signal.addEventListener('abort', giveUp);
  try {
    await client.connect(transport, { timeout: CONNECT_TIMEOUT });
    await list();
    return connection;
  } catch (error) {
    await client.close();
    const code = ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code;
    const said = lastWords.trim() && ` It last wrote: ${lastWords.trim()}`;
    throw new CoterieError(`${messageOf(error).slice(0, LAST_WORDS)}${code ? ` (${code})` : ''}.${said}`);
  } finally {
    signal.removeEventListener('abort', giveUp);
  }
}
