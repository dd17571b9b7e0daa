import { relative, resolve } from 'node:path';
import { readCard } from '../cast/cards/read.js';
import { readCardFile } from '../cast/cards/unpack.js';
import { writeCard } from '../cast/cards/write.js';

const HOW_TO_RENAME = '--name "Another Name"';

export async function importPersona(file: string, { into, name }: { into: string; name?: string }): Promise<void> {
  const card = await readCard(await readCardFile(file), { name, howToRename: HOW_TO_RENAME });
  const { files, unchecked } = await writeCard(card, resolve(into), HOW_TO_RENAME);
  const lore = card.lore ? `, with ${card.lore.entries.length} of its lorebook's entries` : '';
  console.log([`Imported ${card.name}${lore}:`, ...files.map((path) => `  ${relative('.', path)}`)].join('\n'));
  if (card.pictureLost)
    console.error(
      'The picture is damaged, over 50 megapixels, or unreadable here, so the persona gets a generated face.',
    );
  if (unchecked) console.error(`${into} had mistakes before this import. "coterie cast check ${into}" lists them.`);
}
