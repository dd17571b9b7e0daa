import { readFile, stat } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { checkCardSize, readCard } from '../cast/cards/read.js';
import { writeCard } from '../cast/cards/write.js';
import { messageOf, UsageError } from '../domain/errors.js';

const HOW_TO_RENAME = '--name "Another Name"';

async function readCardFile(file: string): Promise<Buffer> {
  const unreadable = (error: unknown): never => {
    throw new UsageError(`${file} cannot be read (${messageOf(error)}). Check the path and its permissions.`);
  };
  const found = await stat(file).catch(unreadable);
  if (!found.isFile()) throw new UsageError(`${file} is not a file. Give a character card, as PNG or JSON.`);
  checkCardSize({ name: file, size: found.size });
  return readFile(file).catch(unreadable);
}

export async function importPersona(file: string, { into, name }: { into: string; name?: string }): Promise<void> {
  const card = await readCard(await readCardFile(file), { name, howToRename: HOW_TO_RENAME });
  const { files, unchecked } = await writeCard(card, resolve(into), HOW_TO_RENAME);
  const lore = card.lore ? `, with ${card.lore.entries.length} of its lorebook's entries` : '';
  console.log([`Imported ${card.name}${lore}:`, ...files.map((path) => `  ${relative('.', path)}`)].join('\n'));
  if (card.pictureLost)
    console.error('The picture is damaged or over 50 megapixels, so the persona gets a generated face.');
  if (unchecked) console.error(`${into} had mistakes before this import. "coterie cast check ${into}" lists them.`);
}
