import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { checkBundleSize, readBundle } from '../cast/bundle.js';
import { filesIn, isFolder } from '../cast/files.js';
import { messageOf, UsageError } from '../domain/errors.js';

/** Writes an exported cast as a cast folder. */
export async function unpackCast(file: string, folder: string): Promise<void> {
  const unreadable = (error: unknown): never => {
    throw new UsageError(`${file} cannot be read (${messageOf(error)}). Check the path and its permissions.`);
  };
  checkBundleSize(await stat(file).catch(unreadable));
  const { name, files, pictures } = readBundle(await readFile(file).catch(unreadable));
  if ((await isFolder(folder)) && (await filesIn(folder, /./)).length > 0) {
    throw new UsageError(`${resolve(folder)} is not empty. Give a new or an empty folder.`);
  }
  const images = Object.entries(pictures).map(([path, base64]) => [path, Buffer.from(base64, 'base64')] as const);
  try {
    for (const [path, content] of [...Object.entries(files), ...images]) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), content, { flag: 'wx' });
    }
  } catch (error) {
    throw new UsageError(`${resolve(folder)} cannot be written (${messageOf(error)}). Choose another folder.`);
  }
  console.log(
    `Unpacked ${JSON.stringify(name)} into ${resolve(folder)}. "coterie cast check" lists any mistakes in it.`,
  );
}
