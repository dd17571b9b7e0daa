import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { readSettings, type Settings } from '../../app/settings.js';
import { messageOf, UsageError } from '../../domain/errors.js';

export const ENV_FILE = '.env';

/** Undefined if there is none. */
export function readEnvFile(): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(ENV_FILE));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new UsageError(
      `${ENV_FILE} cannot be read (${messageOf(error)}). It must be a readable file, saved as UTF-8.`,
    );
  }
}

/** Node's parser takes a line of spaces, or an indented comment, for the start of the next name. */
export function parseEnvFile(text: string): Record<string, string> {
  const values = parseEnv(text.replace(/\r\n?/g, '\n').replace(/^[ \t]+/gm, ''));
  return Object.fromEntries(Object.entries(values).map(([name, value = '']) => [name.trim().toUpperCase(), value]));
}

/** The environment wins over `.env`. */
export function loadSettings(): Settings {
  for (const [name, value] of Object.entries(parseEnvFile(readEnvFile() ?? ''))) process.env[name] ??= value;
  return readSettings(process.env);
}
