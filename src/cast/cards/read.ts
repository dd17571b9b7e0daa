import type { Lore } from '../../domain/cast.js';
import { UsageError } from '../../domain/errors.js';
import { LONGEST_NAME, nameFault, oneLine } from '../../domain/names.js';
import { clip, listed } from '../../text/format.js';
import { estimateTokens } from '../../text/tokens.js';
import { checkTextSize } from './fields.js';
import { type CardData, cardData } from './formats.js';
import { Book, loreFrom, type ReadLore } from './lorebook.js';
import { expandMacros } from './macros.js';
import { avatarFrom } from './picture.js';
import { unpack } from './unpack.js';

/** A voice may take a third of the model's window. */
const WINDOW_PER_VOICE = 3;
const SMALLEST_WINDOW = 4096;

/** A character card, ready to become a persona. */
export interface Card {
  name: string;
  aliases: string[];
  voice: string;
  greeting: string;
  lore: Lore | null;
  /** A small PNG with no card in it. */
  picture: Buffer | null;
  /** The card came in a picture that could not be decoded. */
  pictureLost: boolean;
  /** Where the card has an https address in place of a picture. Coterie never fetches it. */
  pictureUrl: string | null;
  /** Its text as it came, without pictures. */
  original: string;
  /** What was left out, or works otherwise here, for whoever imports it. */
  warnings: string[];
}

export interface CardOptions {
  /** In place of the card's own. */
  name?: string;
  /** How to give a name here, such as `--name "Another Name"`. */
  howToRename: string;
  /** The window of the model that will play it, where that is known. */
  contextTokens?: number;
}

function namesFrom(data: CardData, { name: given, howToRename }: CardOptions): Pick<Card, 'name' | 'aliases'> {
  const own = oneLine(data.name);
  const name = oneLine(given ?? '') || own;
  if (!name) throw new UsageError(`The card has no name. Give it one with ${howToRename}.`);
  const fault = nameFault(name);
  if (fault)
    throw new UsageError(`The name ${fault.replace(/\. (?:Spell|Shorten) it.*$/, '.')} Import it with ${howToRename}.`);
  // If a valid name was replaced, it clashed with another persona's, and would clash again as an alias.
  const others = given && !nameFault(own) ? [] : [own, oneLine(data.nickname)];
  const usable = (alias: string): boolean => alias !== name && alias.length <= LONGEST_NAME && /\p{L}/u.test(alias);
  return { name, aliases: [...new Set(others.filter(usable))] };
}

const together = (...texts: string[]): string => texts.filter(Boolean).join('\n\n');

function voiceFrom(data: CardData, expand: (text: string) => string): string {
  const others = [...data.others].map(([key, text]) => `${key}: ${text}`);
  const parts = {
    '': together(data.system_prompt, data.description, data.persona, ...others, data.definition),
    'Appearance: ': data.appearance,
    'Personality: ': data.personality,
    'Scenario: ': data.scenario,
    'Examples of their manner, not to be repeated:\n': expand(data.mes_example + data.definition).trim()
      ? data.mes_example
      : data.first_mes,
    'Above all: ': together(data.post_history_instructions, data.extensions.depth_prompt.prompt, data.insert.prompt),
  };
  const expanded = Object.entries(parts).map(([heading, text]) => [heading, expand(text).trim()]);
  return expanded.flatMap(([heading, text]) => (text ? `${heading}${text}` : [])).join('\n\n');
}

function warningsAbout(data: CardData, voice: string, contextTokens = SMALLEST_WINDOW): string[] {
  const { others, extensions, alternate_greetings: greetings, character_book: book } = data;
  const needed = Math.ceil((WINDOW_PER_VOICE * estimateTokens(voice)) / 1000) * 1000;
  const keys = listed([...others.keys()].slice(0, 10).map((key) => `"${clip(key, 40)}"`));
  const warnings = [
    needed > contextTokens &&
      `The card is long. A model needs a window of ${needed.toLocaleString('en')} tokens to see all of it, and a smaller one loses its middle.`,
    others.size > 0 && `The text under ${keys} belongs to no known format, and was read as part of the description.`,
    greetings.some(Boolean) && `Only the first greeting is used, of ${greetings.length + 1}.`,
    extensions.world &&
      book.entries.length === 0 &&
      `The card refers to the lorebook "${clip(extensions.world, 80)}", which is not in this file. Export and import that too.`,
    extensions.regex_scripts.length > 0 && "The card's regex scripts are not run.",
  ];
  return warnings.flatMap((warning) => warning || []);
}

/** A caller that can take a lorebook goes on to `readLorebook`. */
export class LorebookError extends UsageError {}

function notACard(value: unknown): UsageError {
  const count = Book.parse(value).entries.filter(({ content, keys }) => content && keys.length > 0).length;
  if (count > 0) {
    return new LorebookError(
      'This is a lorebook, with no character in it. Add it to a cast as its lore, or to a card in a card editor.',
    );
  }
  return new UsageError(
    'This is not a character card, or an empty one: it has no description, personality or greeting. Export one character from a card editor.',
  );
}

/** Reads a character file of any tool in `formats.ts`, as JSON, YAML, PNG or CHARX. Anything else is a `UsageError`. */
export async function readCard(file: Buffer, options: CardOptions): Promise<Card> {
  const { original, value, image: own, open } = await unpack(file);
  const data = cardData(value);
  const { description, personality, persona, definition, first_mes, mes_example, system_prompt, scenario } = data;
  const hasCharacter = together(personality, persona, definition, first_mes, mes_example, system_prompt, scenario);
  // A lorebook may have a name and a description of its own.
  const refusal = hasCharacter ? undefined : notACard(value);
  if (refusal && (refusal instanceof LorebookError || !(description || (data.name && data.others.size > 0))))
    throw refusal;

  const { name, aliases } = namesFrom(data, options);
  const nickname = oneLine(data.nickname);
  const expand = (text: string): string => expandMacros(text, aliases.includes(nickname) ? nickname : name);
  const voice = voiceFrom(data, expand) || `You are ${name}.`;
  const greeting = expand(first_mes).trim();
  const { lore, warnings } = loreFrom(data.character_book, expand);
  checkTextSize(Buffer.byteLength(voice + (lore ? JSON.stringify(lore.entries.map(({ text }) => text)) : '')));

  const icons = data.assets.filter(({ type }) => type === 'icon');
  const address = (icons.find((icon) => icon.name === 'main') ?? icons[0])?.uri ?? data.avatar;
  const image = (await open(address)) ?? own;
  const picture = image ? await avatarFrom(image) : null;
  const url = URL.parse(address);
  return {
    name,
    aliases,
    voice,
    greeting,
    lore,
    picture,
    pictureLost: image !== undefined && !picture,
    pictureUrl: !picture && url?.protocol === 'https:' ? url.href : null,
    original,
    warnings: [...warningsAbout(data, voice, options.contextTokens), ...warnings],
  };
}

/** Reads a lorebook that is a file of its own. `{{char}}` in it becomes `character`. */
export async function readLorebook(file: Buffer, character = 'the character'): Promise<ReadLore & { lore: Lore }> {
  const book = Book.parse((await unpack(file)).value);
  const { lore, warnings } = loreFrom(book, (text) => expandMacros(text, character));
  if (lore) return { lore, warnings };
  throw new UsageError(warnings[0] ?? 'This is not a lorebook, or an empty one: it has no entries.');
}
