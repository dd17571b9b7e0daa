import { randomUUID } from 'node:crypto';
import type { CardOptions } from '../../src/cast/cards/read.js';
import { type Card, readCard } from '../../src/cast/cards/read.js';
import { checkCardSize, readCardFile } from '../../src/cast/cards/unpack.js';
import { UsageError } from '../../src/domain/errors.js';
import { shortId } from '../../src/domain/names.js';
import { plain } from '../../src/text/format.js';
import { type Context, defineCommand } from '../kit/command.js';
import { download } from '../kit/upload.js';
import { paragraphs, typed } from '../kit/wording.js';
import { reviseEdit, uneditedCast } from './edits.js';

const HOW_TO_SEND =
  'The card is V1, V2 or V3, as PNG, JSON or CHARX. On Discord, attach it as `file`. On Slack, share it in a message that says `@Coterie /persona import`. In the terminal, give its path. In a browser, use the Personas page.';

/** Adds a card's persona to the channel's cast in this space. A refusal is a `UsageError`, and leaves nothing behind. */
export async function importCard(
  context: Context,
  bytes: Buffer,
  options: CardOptions,
): Promise<Card & { id: string }> {
  const { store } = context.core;
  const card = await readCard(bytes, options);
  const { voice, lore, original, aliases } = card;
  const picture = card.picture?.toString('base64') ?? null;
  const row = { id: randomUUID(), space: context.space.id, voice, lore, original, picture };
  const id = shortId(card.name);
  await store.cards.insert(row);
  try {
    await reviseEdit(context, id, (before) => {
      if (before.name || uneditedCast(context).personas.some((persona) => persona.id === id)) {
        throw new UsageError(`There is already a persona "${id}". Import this one with ${options.howToRename}.`);
      }
      // A stranger's character does not answer people in distress until an admin says that it may.
      return { card: row.id, name: card.name, aliases, safe: false };
    });
  } catch (error) {
    // After any other failure the edit may have been saved, and would need its card.
    if (error instanceof UsageError) await store.cards.delete({ id: row.id });
    throw error;
  }
  return { ...card, id };
}

async function bytesOf(context: Context, path: string | undefined): Promise<Buffer | undefined> {
  const { platform, upload } = context;
  if (!upload) return path && platform.readsLocalFiles ? readCardFile(path) : undefined;
  checkCardSize(upload);
  return download(context, upload);
}

function aboutPicture(context: Context, { id, picture, pictureLost }: Card & { id: string }): string | undefined {
  const other = `${typed(context, `persona edit ${id} avatar:https://…`)} gives them one from the web.`;
  if (pictureLost) return `The card's picture is damaged or too large to draw. ${other}`;
  if (!picture || context.platform.showsCardPictures) return undefined;
  if (context.platform.inProcess) return "The card's picture is kept, and cannot be shown here.";
  return `The card's picture is kept, and cannot be shown here until whoever runs this Coterie sets \`COTERIE_PUBLIC_URL\`. ${other}`;
}

export const importPersona = defineCommand({
  name: 'persona import',
  description: 'Add a persona to this space from a character card',
  details: HOW_TO_SEND,
  access: 'admin',
  options: [
    { name: 'file', description: 'The card, as PNG, JSON or CHARX', type: 'file' },
    { name: 'name', description: "In place of the card's name", type: 'text', byName: true },
  ],
  examples: ['persona import', 'persona import name:Wren Adair'],
  async run(context, { file, name }) {
    const bytes = await bytesOf(context, file);
    if (!bytes) return { text: `No card came with that. ${HOW_TO_SEND}` };
    const card = await importCard(context, bytes, { name, howToRename: 'the option name:Another Name' });
    const lore = card.lore ? `, with ${card.lore.entries.length} of the lorebook's entries` : '';
    return {
      text: paragraphs(
        `${plain(card.name)} has joined the cast in this space${lore}.`,
        aboutPicture(context, card),
        `Read their voice with ${typed(context, `persona show ${card.id}`)}. They do not speak unasked to someone in distress unless you set \`safe:yes\`.`,
      ),
    };
  },
});
