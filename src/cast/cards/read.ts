import type { Lore } from '../../domain/card.js';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import { LONGEST_NAME, nameFault, oneLine } from '../names.js';
import { type CardData, cardData } from './format.js';
import { loreFrom } from './lorebook.js';
import { expandMacros } from './macros.js';
import { avatarFrom } from './picture.js';
import { embeddedCard, isPng } from './png.js';

const TEXT_LIMIT = `the limit of ${LIMITS.castFileBytes / 1024} KB for a persona. Shorten it, or its lorebook, in a card editor.`;

/** A character card, as the makings of a persona. */
export interface Card {
  name: string;
  aliases: string[];
  voice: string;
  lore: Lore | null;
  /** A small PNG with no card in it. */
  picture: Buffer | null;
  /** The card came in a picture that could not be drawn. */
  pictureLost: boolean;
  /** Its JSON, whole. */
  original: string;
}

export interface CardOptions {
  /** In place of the card's own. */
  name?: string;
  /** How to give a name here, such as `--name "Another Name"`. */
  howToRename: string;
}

/** Refuses a file by its name and size alone, before it is read or fetched. */
export function checkCardSize({ name, size }: { name: string; size: number }): void {
  if (/\.json$/i.test(name) && size > LIMITS.castFileBytes)
    throw new UsageError(`The card is larger than ${TEXT_LIMIT}`);
  if (size <= LIMITS.imageBytes) return;
  throw new UsageError(
    `The card is larger than the limit of ${LIMITS.imageBytes / 1024 / 1024} MB. Export it as JSON, or with a smaller picture.`,
  );
}

export function checkPersonaSize(text: string): void {
  if (Buffer.byteLength(text) > LIMITS.castFileBytes)
    throw new UsageError(`The card's text is larger than ${TEXT_LIMIT}`);
}

function jsonBytes(file: Buffer): Buffer {
  if (isPng(file)) {
    const base64 = embeddedCard(file);
    if (base64) return Buffer.from(base64.toString('latin1'), 'base64');
    throw new UsageError(
      'This PNG has no character card in it. Chat apps and image editors strip cards out, so use the file as it was first downloaded, or the card as JSON.',
    );
  }
  const start = file.toString('latin1', 0, 12);
  if (start.startsWith('PK')) {
    throw new UsageError(
      'This is a CHARX or another zip file, which Coterie does not open. Unzip it, and import the card.json inside.',
    );
  }
  if (/^(?:\xff\xd8\xff|GIF8|RIFF)/.test(start)) {
    throw new UsageError(
      'This picture is not a PNG, so it holds no card that Coterie reads. Export the card as PNG or JSON.',
    );
  }
  return file;
}

function jsonText(file: Buffer): string {
  const bytes = jsonBytes(file);
  if (bytes.length > LIMITS.castFileBytes) throw new UsageError(`The card's text is larger than ${TEXT_LIMIT}`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError('The card is not UTF-8 text. Save it again with the encoding UTF-8, or export it again.');
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the file.
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw new UsageError(`The card is not valid JSON${where}. It may be cut short or edited by hand: export it again.`);
  }
}

function namesFrom(data: CardData, { name: given, howToRename }: CardOptions): Pick<Card, 'name' | 'aliases'> {
  const own = oneLine(data.name);
  const name = oneLine(given ?? '') || own;
  if (!name) throw new UsageError(`The card has no name. Give it one with ${howToRename}.`);
  const fault = nameFault(name);
  if (fault)
    throw new UsageError(`The name ${fault.replace(/\. (?:Spell|Shorten) it.*$/, '.')} Import it with ${howToRename}.`);
  // A new name is either for a clash, which the old names would keep up, or for one that a platform refuses.
  const others = given && !nameFault(own) ? [] : [own, oneLine(data.nickname)];
  const usable = (alias: string): boolean => alias !== name && alias.length <= LONGEST_NAME && /\p{L}/u.test(alias);
  return { name, aliases: [...new Set(others.filter(usable))] };
}

function voiceFrom(data: CardData, expand: (text: string) => string): string {
  const parts = {
    '': [data.system_prompt, data.description].join('\n\n'),
    'Personality: ': data.personality,
    'Scenario: ': data.scenario,
    'Examples of their manner, not to be repeated:\n':
      data.mes_example.replace(/<start>\n?/gi, '').trim() || data.first_mes,
    'Above all: ': data.post_history_instructions,
  };
  const expanded = Object.entries(parts).map(([heading, text]) => [heading, expand(text).trim()]);
  return expanded.flatMap(([heading, text]) => (text ? `${heading}${text}` : [])).join('\n\n');
}

/** Reads a V1, V2 or V3 card, as JSON or PNG, whatever its file is called. Anything else is a `UsageError`. */
export async function readCard(file: Buffer, options: CardOptions): Promise<Card> {
  const original = jsonText(file);
  const data = cardData(parseJson(original));
  const { description, personality, scenario, first_mes, mes_example, system_prompt } = data;
  if (![description, personality, scenario, first_mes, mes_example, system_prompt].some(Boolean)) {
    throw new UsageError(
      'This is not a character card, or an empty one: it has no description, personality or greeting. Export one character from a card editor.',
    );
  }
  const { name, aliases } = namesFrom(data, options);
  const nickname = oneLine(data.nickname);
  const expand = (text: string): string => expandMacros(text, aliases.includes(nickname) ? nickname : name);
  const voice = voiceFrom(data, expand) || `You are ${name}.`;
  const lore = loreFrom(data.character_book, expand);
  checkPersonaSize(voice + (lore?.entries.map(({ keys, also, text }) => [keys, also, text].join()).join() ?? ''));
  const picture = isPng(file) ? await avatarFrom(file) : null;
  return { name, aliases, voice, lore, picture, pictureLost: isPng(file) && !picture, original };
}
