import { readFile, rename, writeFile } from 'node:fs/promises';
import { intro, log, outro } from '@clack/prompts';
import { slackManifest } from '../../adapters/slack/manifest.js';
import { readSettings } from '../app/settings.js';
import { CoterieError, messageOf } from '../domain/errors.js';
import { packagePath } from '../package.js';
import { doctor } from './doctor.js';
import { ENV_FILE, parseEnvFile, readEnvFile } from './kit/environment.js';
import { type Answers, askForSettings, slackPublicUrl } from './kit/init-questions.js';

/** Sets each name where the file already has it, and leaves every other line as it is. */
export function withAnswers(file: string, answers: Answers): string {
  return Object.entries(answers).reduce((text, [name, value]) => {
    const line = `${name}=${/[#\s"]/.test(value) ? `'${value}'` : value}`;
    const existing = new RegExp(`^[ \\t]*(export +)?${name}[ \\t]*=.*`, 'gim');
    return existing.test(text) ? text.replace(existing, () => line) : `${text.trimEnd()}\n${line}\n`;
  }, file);
}

/** It holds secrets, so it is private; and it is replaced whole, so a full disk cannot leave half of it. */
async function saveEnvFile(text: string): Promise<void> {
  try {
    await writeFile(`${ENV_FILE}.new`, text, { mode: 0o600 });
    await rename(`${ENV_FILE}.new`, ENV_FILE);
  } catch (error) {
    throw new CoterieError(
      `${ENV_FILE} cannot be written (${messageOf(error)}). Run this in a folder that you can write to.`,
    );
  }
}

/** With no keyboard there is nobody to ask, so the file is left to be filled in. */
async function initUnattended(file: string, exists: boolean): Promise<void> {
  if (!exists) await saveEnvFile(file);
  console.error(
    `${exists ? 'Kept' : 'Wrote'} ${ENV_FILE}. Fill it in, or run "coterie init" in a terminal to be guided.`,
  );
  console.error('"coterie doctor" checks it and prints the Discord invite link. The Slack manifest follows.');
  console.log(slackManifest({ publicUrl: slackPublicUrl({ ...parseEnvFile(file), ...process.env }) }));
}

export async function init(): Promise<void> {
  const existing = readEnvFile();
  const file = existing ?? (await readFile(packagePath('.env.example'), 'utf8'));
  if (!process.stdin.isTTY) return initUnattended(file, existing !== undefined);

  const { COTERIE_PUBLIC_URL } = process.env;
  intro('Set up Coterie');
  const updated = withAnswers(
    file,
    await askForSettings({ ...parseEnvFile(file), ...(COTERIE_PUBLIC_URL && { COTERIE_PUBLIC_URL }) }),
  );
  await saveEnvFile(updated);
  log.success(`Wrote ${ENV_FILE}. Checking it:`);
  await doctor(readSettings({ ...parseEnvFile(updated), ...process.env }), {});
  outro(process.exitCode ? 'Run "coterie init" again to change what failed.' : 'Ready. Run "npm start", or "coterie".');
}
