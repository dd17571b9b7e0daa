import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { type Bundle, checkBundleSize, readBundle } from '../cast/bundle.js';
import { filesIn, isFolder } from '../cast/files.js';
import { messageOf, UsageError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import { toId } from '../domain/names.js';

/** Documents become reference notes while those have room. Numbered, since two names may come to the same file name. */
function placeDocuments(files: Bundle['files'], documents: Bundle['documents']): [path: string, text: string][] {
  const notes = Object.entries(files).filter(([path]) => path.startsWith('reference/'));
  let room = LIMITS.referenceBytes - Buffer.byteLength(notes.map(([, text]) => text).join(''));
  return documents.map(({ name, text }, index) => {
    const size = Buffer.byteLength(text);
    const fits = size <= Math.min(room, LIMITS.castFileBytes);
    if (fits) room -= size;
    return [`${fits ? 'reference' : 'documents'}/${index + 1}-${toId(name).slice(0, 60)}.md`, text];
  });
}

/** Writes an exported cast as a cast folder. */
export async function unpackCast(file: string, folder: string): Promise<void> {
  const unreadable = (error: unknown): never => {
    throw new UsageError(`${file} cannot be read (${messageOf(error)}). Check the path and its permissions.`);
  };
  checkBundleSize(await stat(file).catch(unreadable));
  const { name, files, pictures, documents } = readBundle(await readFile(file).catch(unreadable));
  if ((await isFolder(folder)) && (await filesIn(folder, /./)).length > 0) {
    throw new UsageError(`${resolve(folder)} is not empty. Give a new or an empty folder.`);
  }
  const images = Object.entries(pictures).map(([path, base64]) => [path, Buffer.from(base64, 'base64')] as const);
  const notes = placeDocuments(files, documents);
  try {
    for (const [path, content] of [...Object.entries(files), ...images, ...notes]) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), content, { flag: 'wx' });
    }
  } catch (error) {
    throw new UsageError(`${resolve(folder)} cannot be written (${messageOf(error)}). Choose another folder.`);
  }
  console.log(
    `Unpacked ${JSON.stringify(name)} into ${resolve(folder)}. "coterie cast check" lists any mistakes in it.`,
  );
  if (notes.some(([path]) => path.startsWith('documents/')))
    console.log('The files in documents/ are too large to be reference notes. Add them with "/documents add".');
}
