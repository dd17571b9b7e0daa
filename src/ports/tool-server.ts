import type { Check } from './monitor.js';

export interface RemoteTool {
  name: string;
  description: string;
  /** JSON Schema */
  parameters: Record<string, unknown>;
  /** By the server's own word. */
  readOnly: boolean;
  /** Why these arguments do not fit `parameters`, if they do not. */
  faultIn(input: unknown): string | undefined;
}

/** An MCP server that the operator has set up. It connects when its tools are first asked for, and again whenever it must. */
export interface ToolServer {
  readonly name: string;
  /** The only spaces that may use it, if it is limited to some. */
  readonly spaces: readonly string[] | undefined;
  /** As it last listed them. Undefined if it never has. This waits only in the first moments after the start. */
  tools(): Promise<RemoteTool[] | undefined>;
  /** Returns the result as text, or throws a `CoterieError` that the model may be shown. */
  call(tool: RemoteTool, input: Record<string, unknown>, signal: AbortSignal): Promise<string>;
  /** Lists its tools over a connection of its own. */
  check(): Promise<Check>;
  close(): Promise<void>;
}
