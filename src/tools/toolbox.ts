import { z } from 'zod';
import type { Tool, Toolbox } from '../core/tool.js';
import { defineTool } from '../core/tool.js';
import type { ReplyContext } from '../core/turn.js';
import { UsageError } from '../domain/errors.js';
import { digest } from '../domain/place.js';
import { builtInLike, toolKey } from '../domain/tools.js';
import type { RemoteTool, ToolServer } from '../ports/tool-server.js';
import { clip } from '../text/format.js';
import { TOOLS } from './list.js';

/** What providers allow in a function's name and description, and in one request. */
const LONGEST = { name: 64, description: 1024 };
const MOST_TOOLS = 128;

/** Two servers may each have a `search`, so the model sees `server__search`. */
function functionName(server: string, tool: string): string {
  const exact = `${server}__${tool}`;
  if (exact.length <= LONGEST.name && /^[\w-]+$/.test(exact)) return exact;
  return `t${digest(exact).slice(0, 5)}_${exact.replace(/[^\w-]/g, '_').slice(7 - LONGEST.name)}`;
}

function toolOf(server: ToolServer, remote: RemoteTool): Tool {
  return defineTool({
    name: functionName(server.name, remote.name),
    description: clip(remote.description, LONGEST.description),
    parameters: remote.parameters,
    input: z.record(z.string(), z.unknown()).superRefine((input, context) => {
      const fault = remote.faultIn(input);
      if (fault) context.addIssue(fault);
    }),
    needsConfirmation: !remote.readOnly,
    activity: (_input, { t }) =>
      t('tools.using', { tool: clip(`${server.name} ${remote.name}`.replace(/[^\p{L}\p{N}-]+/gu, ' '), 80) }),
    execute: async (input, { signal }) => ({ result: await server.call(remote, input, signal) }),
  });
}

/**
 * Everyone is the admin of their own Discord DM. So a grant that was made there, and not in the operator's files,
 * reaches only what the operator has opened to that DM by name.
 */
function isOpenTo(spaces: ToolServer['spaces'], space: string, grantedThere: boolean): boolean {
  const [, serverId] = space.split(':');
  if (spaces) return spaces.some((id) => id === space || (id === serverId && id !== 'dm'));
  return serverId !== 'dm' || !grantedThere;
}

/** `added` are an embedding program's own. */
export function createToolbox(servers: readonly ToolServer[], added: readonly Tool[] = []): Toolbox {
  const keysOf = (named: readonly { name: string }[]): string[] => named.map(({ name }) => toolKey(name));
  const others = keysOf([...added, ...servers]);
  const taken = others.find((key, index) => others.indexOf(key) !== index || builtInLike(key));
  if (taken) throw new UsageError(`"${taken}" is too like the name of another tool or MCP server. Give it another.`);

  const openTo = (space: string, grantedThere: boolean): { local: readonly Tool[]; remote: ToolServer[] } => ({
    local: isOpenTo(undefined, space, grantedThere) ? [...TOOLS, ...added] : TOOLS,
    remote: servers.filter(({ spaces }) => isOpenTo(spaces, space, grantedThere)),
  });

  return {
    names: [...keysOf(TOOLS), ...others],
    namesIn(space) {
      const { local, remote } = openTo(space, true);
      return keysOf([...local, ...remote]);
    },
    async find(names, { space, persona }: ReplyContext) {
      const isNamed = ({ name }: { name: string }): boolean => names.includes(toolKey(name));
      const { local, remote } = openTo(space.id, persona.source === 'space');
      const granted = remote.filter(isNamed);
      const lists = await Promise.all(granted.map((server) => server.tools()));
      const theirs = granted.flatMap((server, index) => lists[index]?.map((tool) => toolOf(server, tool)) ?? []);
      return {
        tools: [...local.filter(isNamed), ...theirs].slice(0, MOST_TOOLS),
        unreachable: granted.filter((_, index) => !lists[index]).map(({ name }) => name),
      };
    },
  };
}
