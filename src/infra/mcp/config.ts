import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { z } from 'zod';
import { messageOf, UsageError } from '../../domain/errors.js';

/** `${NAME}` stands for a variable of Coterie's own environment, so that the file need hold no secret. */
const Text = z.union([z.string(), z.number(), z.boolean()], 'must be text').transform((value, context) =>
  String(value).replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
    const found = process.env[name] ?? fallback;
    if (found === undefined) context.addIssue(`uses ${name}, which is not set`);
    return found ?? '';
  }),
);

const Entry = z
  .looseObject({
    command: Text.optional(),
    args: z.array(Text).default([]),
    env: z.record(z.string(), Text).default({}),
    cwd: Text.optional(),
    url: Text.pipe(z.url({ protocol: /^https?$/, error: 'must be an http or https address' })).optional(),
    headers: z.record(z.string(), Text).default({}),
    type: z
      .string()
      .refine((type) => type !== 'sse', 'cannot be "sse". Give the address for streamable HTTP')
      .optional(),
    // A Discord id has too many digits to be a JSON number.
    spaces: z.array(z.string('must be an id in quotes'), 'must be a list of ids').optional(),
    disabled: z.boolean().default(false),
  })
  .refine(({ command, url }) => Boolean(command) !== Boolean(url), 'needs either "command" or "url"')
  // Other programs' keys are passed over, but a slip in this one would open the server to every space.
  .refine(
    (entry) => !Object.keys(entry).some((key) => key !== 'spaces' && /spaces?$/i.test(key)),
    'must spell "spaces" so',
  );

const Config = z.object({ mcpServers: z.record(z.string(), Entry, 'must hold an entry for each server') });

export type ServerEntry = z.infer<typeof Entry> & { name: string };

/** The servers in the file that `COTERIE_MCP_CONFIG` names. */
export async function readMcpConfig(path: string): Promise<ServerEntry[]> {
  const where = `COTERIE_MCP_CONFIG (${resolve(path)})`;
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path)));
  } catch (error) {
    // A syntax error quotes the file, which may hold tokens.
    const at = /position \d+(?: \(line.*\))?/.exec(messageOf(error))?.[0];
    const cause = error instanceof SyntaxError ? `it is not valid JSON${at ? ` at ${at}` : ''}` : messageOf(error);
    throw new UsageError(`${where} cannot be read: ${cause}. It must be JSON, with no comments, saved as UTF-8.`);
  }
  const { data, error } = Config.safeParse(json);
  if (!data)
    throw new UsageError(error.issues.map(({ path, message }) => `${where}: ${path.join('.')} ${message}.`).join('\n'));
  return Object.entries(data.mcpServers).flatMap(([name, entry]) => (entry.disabled ? [] : { ...entry, name }));
}
