import { readFile } from 'node:fs/promises';
import { intro, log, outro } from '@clack/prompts';
import { slackManifest } from '../../adapters/slack/manifest.js';
import { readSettings } from '../app/settings.js';
import { packagePath } from '../util/package.js';
import { doctor } from './doctor.js';
import { ENV_FILE, newEncryptionKey, parseEnvFile, readEnvFile, saveEnvFile, withAnswers } from './kit/environment.js';
import { askForSettings, slackPublicUrl } from './kit/init-questions.js';

const KEEP_THE_KEY = `COTERIE_ENCRYPTION_KEY in ${ENV_FILE} encrypts the store and its backups. Keep a copy elsewhere: nothing opens them without it.`;

/** A key that is set already, in the file or the environment, is never replaced. */
function withKey(file: string): string {
  const isSet = (process.env.COTERIE_ENCRYPTION_KEY ?? '') + (parseEnvFile(file).COTERIE_ENCRYPTION_KEY ?? '');
  return isSet.trim() ? file : withAnswers(file, { COTERIE_ENCRYPTION_KEY: newEncryptionKey() });
}

/** With no keyboard there is nobody to ask, so the file is left to be filled in. */
async function initUnattended(file: string, exists: boolean): Promise<void> {
  if (!exists) await saveEnvFile(withKey(file));
  console.error(
    `${exists ? 'Kept' : 'Wrote'} ${ENV_FILE}. Fill it in, or run "coterie init" in a terminal to be guided.`,
  );
  if (!exists) console.error(KEEP_THE_KEY);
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
    withKey(file),
    await askForSettings({ ...parseEnvFile(file), ...(COTERIE_PUBLIC_URL && { COTERIE_PUBLIC_URL }) }),
  );
  await saveEnvFile(updated);
  log.info(KEEP_THE_KEY);
  log.success(`Wrote ${ENV_FILE}. Checking it:`);
  await doctor(readSettings({ ...parseEnvFile(updated), ...process.env }), {});
  outro(process.exitCode ? 'Run "coterie init" again to change what failed.' : 'Ready. Run "npm start", or "coterie".');
}
