import type { Tool, Toolbox } from '../core/tool.js';
import type { Cast } from '../domain/cast.js';
import { readMcpConfig } from '../infra/mcp/config.js';
import type { Check, Monitor } from '../ports/monitor.js';
import type { ToolServer } from '../ports/tool-server.js';
import { createToolbox } from '../tools/toolbox.js';
import type { Settings } from './settings.js';

interface OpenToolbox extends Toolbox {
  /** Connects to the servers before any turn needs them, and reports grants that lead nowhere. */
  start(casts: readonly Cast[]): void;
  close(): Promise<void>;
}

async function toolServers({ COTERIE_MCP_CONFIG: path }: Settings, monitor: Monitor): Promise<ToolServer[]> {
  if (!path) return [];
  const [entries, { createToolServer }] = await Promise.all([readMcpConfig(path), import('../infra/mcp/client.js')]);
  return entries.map((entry) => createToolServer(entry, monitor));
}

/** A sentence for each name in these casts that is neither a tool nor a server. */
function unknownGrants(casts: readonly Cast[], { names }: Toolbox): string[] {
  return casts.flatMap(({ id, personas, stages }) =>
    [...new Set([...personas, ...stages].flatMap(({ tools }) => tools))]
      .filter((name) => !names.includes(name))
      .map((name) => `The cast ${id} grants "${name}", which is neither a tool nor a server in COTERIE_MCP_CONFIG.`),
  );
}

export async function openToolbox(settings: Settings, monitor: Monitor, added: Tool[] = []): Promise<OpenToolbox> {
  const servers = await toolServers(settings, monitor);
  const toolbox = createToolbox(servers, added);
  return {
    ...toolbox,
    start(casts) {
      for (const server of servers) void server.tools();
      const unknown = unknownGrants(casts, toolbox);
      if (unknown.length > 0) monitor.alert('unknown-tools', unknown.join(' '));
    },
    close: async () => void (await Promise.all(servers.map((server) => server.close()))),
  };
}

/** For `coterie doctor`: each server with its tools. */
export async function checkTools(settings: Settings, monitor: Monitor, casts: readonly Cast[]): Promise<Check[]> {
  const servers = await toolServers(settings, monitor);
  const unknown = unknownGrants(casts, createToolbox(servers));
  const checks = await Promise.all(servers.map((server) => server.check()));
  return [...checks, ...unknown.map((detail): Check => ({ name: 'Tools', status: 'warn', detail }))];
}
