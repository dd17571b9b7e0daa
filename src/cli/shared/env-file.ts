import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { parse } from 'dotenv';
import { readSettings, type Settings } from '../../app/settings.js';
import { CoterieError, messageOf, UsageError } from '../../domain/errors.js';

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

/** Sets each name where the file already has it, and leaves every other line as it is. */
export function withAnswers(file: string, answers: Record<string, string>): string {
  return Object.entries(answers).reduce((text, [name, value]) => {
    const line = `${name}=${/[#\s"]/.test(value) ? `'${value}'` : value}`;
    const existing = new RegExp(`^[ \\t]*(export +)?${name}[ \\t]*=.*`, 'gim');
    return existing.test(text) ? text.replace(existing, () => line) : `${text.trimEnd()}\n${line}\n`;
  }, file);
}

/** It holds secrets, so it is private; and it is replaced whole, so a full disk cannot leave half of it. */
export async function saveEnvFile(text: string): Promise<void> {
  try {
    await writeFile(`${ENV_FILE}.new`, text, { mode: 0o600 });
    await rename(`${ENV_FILE}.new`, ENV_FILE);
  } catch (error) {
    throw new CoterieError(
      `${ENV_FILE} cannot be written (${messageOf(error)}). Run this in a folder that you can write to.`,
    );
  }
}

export function newEncryptionKey(): string {
  return randomBytes(32).toString('hex');
}
