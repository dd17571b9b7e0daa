import { readFileSync } from 'node:fs';
import { parse } from 'dotenv';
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

/** Not Node's own parser, which loses the setting after any line that it does not understand. */
export function parseEnvFile(text: string): Record<string, string> {
  return Object.fromEntries(Object.entries(parse(text)).map(([name, value]) => [name.toUpperCase(), value]));
}

/** The environment wins over `.env`. */
export function loadSettings(): Settings {
  for (const [name, value] of Object.entries(parseEnvFile(readEnvFile() ?? ''))) process.env[name] ??= value;
  return readSettings(process.env);
}
