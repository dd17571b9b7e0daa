import { existsSync } from 'node:fs';
import { embeddedFile } from '../app/backend.js';
import type { Settings } from '../app/settings.js';
import { checkBinary } from '../infra/sqlite/binary.js';
import { ENV_FILE, newEncryptionKey, readEnvFile, saveEnvFile, withAnswers } from './kit/environment.js';

/** Saved before it is used, so that nothing is ever encrypted with a key that is then lost. */
async function makeKey(): Promise<string> {
  const key = newEncryptionKey();
  await saveEnvFile(withAnswers(readEnvFile() ?? '', { COTERIE_ENCRYPTION_KEY: key }));
  console.log(`Wrote a new COTERIE_ENCRYPTION_KEY to ${ENV_FILE}. Keep a copy elsewhere: nothing opens without it.`);
  return key;
}

/** Encrypts the embedded store, and makes a key first if there is none. */
export async function encrypt(settings: Settings): Promise<void> {
  const file = embeddedFile(settings);
  const given = settings.COTERIE_ENCRYPTION_KEY;
  if (settings.MONGODB_URI || !existsSync(file)) {
    if (!given) await makeKey();
    console.log(
      settings.MONGODB_URI
        ? "Backups are encrypted from now on. Coterie cannot encrypt MongoDB's files: use an encrypted disk, or the server's own encryption."
        : `There is no database at ${file} yet. It will be encrypted from the start, as will backups.`,
    );
    return;
  }
  checkBinary();
  const { encryptFile, keyFor } = await import('../infra/sqlite/encryption.js');
  // A store that is encrypted already needs its own key, and not a new one.
  if (keyFor(file, given)) return console.log(`${file} is encrypted already.`);
  await encryptFile(file, async () => given ?? makeKey());
  console.log(
    `Encrypted ${file}. Later backups are encrypted too. Earlier ones are not: make a new one, and delete them.`,
  );
}
