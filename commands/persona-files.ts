import { cardOf } from '../src/cast/cards/export.js';
import { LorebookError, readCard, readLorebook } from '../src/cast/cards/read.js';
import { checkCardSize } from '../src/cast/cards/unpack.js';
import { UsageError } from '../src/domain/errors.js';
import { LIMITS } from '../src/domain/limits.js';
import { toPicture } from '../src/features/casts/build.js';
import { addFromCard, changePersona } from '../src/features/casts/personas.js';
import { patchCast } from '../src/features/casts/save.js';
import { counted, megabytes, plain } from '../src/text/format.js';
import { takenOver } from './casts.js';
import { aboutFace } from './shared/casts.js';
import { type Context, defineCommand } from './shared/command.js';
import { paragraphs, typed } from './shared/format.js';
import { fileGiven, howToSend, PERSONA_OPTION, requirePersona } from './shared/options.js';

// The persona commands that take or give a file.

const HOW_TO_SEND_A_CARD = `The card is V1, V2 or V3, or another tool's character file, as PNG, JSON, YAML or CHARX. A lorebook adds to the cast's lore. ${howToSend('persona import')}`;

/** A lorebook that is a file of its own adds to what the whole cast knows. */
async function importLorebook(context: Context, bytes: Buffer): Promise<string> {
  const { cast } = context;
  const { lore, warnings } = await readLorebook(bytes);
  const known = new Set(cast.lore?.entries.map((entry) => JSON.stringify(entry)));
  const added = lore.entries.filter((entry) => !known.has(JSON.stringify(entry)));
  const entries = [...(cast.lore?.entries ?? []), ...added];
  const { notes } = await patchCast(context, cast, { lore: { ...(cast.lore ?? lore), entries } });
  return paragraphs(
    `That is a lorebook, with no character in it. ${plain(cast.id)} has ${counted(added.length, 'new fact')} from it, which all of its personas know.`,
    ...[...warnings, ...notes].map(plain),
    takenOver(context, cast),
  );
}

/** Adds a card's persona to the cast, and says in Markdown what came of it. */
export async function importCard(
  context: Context,
  bytes: Buffer,
  name: string | undefined,
  howToRename: string,
): Promise<string> {
  const { contextTokens } = await context.core.model.abilities({ purpose: 'reply' });
  const card = await readCard(bytes, { name, howToRename, contextTokens }).catch((error: unknown) =>
    error instanceof LorebookError ? undefined : Promise.reject(error),
  );
  if (!card) return importLorebook(context, bytes);
  const id = await addFromCard(context, card, howToRename);
  const lore = card.lore ? `, with ${card.lore.entries.length} of the lorebook's entries` : '';
  const alone = context.cast.personas.length === 0;
  return paragraphs(
    `${plain(card.name)} has joined the cast in this space${lore}.`,
    card.pictureLost && "The card's picture is damaged or too large to draw.",
    ...card.warnings.map(plain),
    await aboutFace(context, id),
    `Read their voice with ${typed(context, `persona show ${id}`)}.${alone ? '' : ' They do not speak unasked to someone in distress unless you set `safe:yes`.'}`,
  );
}

export const importPersona = defineCommand({
  name: 'persona import',
  description: 'Add a persona to this space from a character card',
  details: HOW_TO_SEND_A_CARD,
  access: 'admin',
  options: [
    { name: 'file', description: 'The card, as PNG, JSON or CHARX', type: 'file' },
    { name: 'name', description: "In place of the card's name", type: 'text', byName: true },
  ],
  examples: ['persona import', 'persona import name:Wren Adair'],
  async run(context, { file, name }) {
    const bytes = await fileGiven(context, file, checkCardSize);
    if (!bytes) return { text: `No card came with that. ${HOW_TO_SEND_A_CARD}` };
    return { text: await importCard(context, bytes, name, 'the option name:Another Name') };
  },
});

export const exportPersona = defineCommand({
  name: 'persona export',
  description: 'Get a persona as a V2 character card',
  access: 'admin',
  options: [PERSONA_OPTION],
  examples: ['persona export kofi'],
  async run({ cast }, args) {
    const persona = requirePersona(cast, args.persona);
    const files = [{ name: `${persona.id}.json`, content: cardOf(cast, persona) }];
    return { text: `Here is ${plain(persona.name)} as a card, with their voice, greeting and lore.`, files };
  },
});

function checkImageSize({ size }: { size: number }): void {
  if (size > LIMITS.imageBytes) throw new UsageError(`A picture may be ${megabytes(LIMITS.imageBytes)} at most.`);
}

const HOW_TO_SEND_A_PICTURE = `It is cropped to a square. ${howToSend('persona picture NAME')}`;

export const personaPicture = defineCommand({
  name: 'persona picture',
  description: 'Give a persona a picture',
  details: HOW_TO_SEND_A_PICTURE,
  access: 'admin',
  options: [PERSONA_OPTION, { name: 'file', description: 'A PNG, JPEG, GIF or WebP', type: 'file' }],
  examples: ['persona picture kofi'],
  async run(context, args) {
    const { id, name } = requirePersona(context.cast, args.persona);
    const bytes = await fileGiven(context, args.file, checkImageSize);
    if (!bytes) return { text: `No picture came with that. ${HOW_TO_SEND_A_PICTURE}` };
    await changePersona(context, id, { png: await toPicture(bytes, name) });
    return { text: paragraphs(`Saved the picture of ${plain(name)}.`, await aboutFace(context, id)) };
  },
});
