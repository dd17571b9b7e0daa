import type { Lore } from '../../domain/cast.js';
import { UsageError } from '../../domain/errors.js';
import { LONGEST_NAME, nameFault, oneLine } from '../../text/names.js';
import type { CardData } from './format.js';
import { loreFrom } from './lorebook.js';
import { expandMacros } from './macros.js';
import { avatarFrom } from './picture.js';
import { checkTextSize } from './sizes.js';
import { unpack } from './unpack.js';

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

/** Reads a V1, V2 or V3 card, as JSON, PNG or CHARX. Anything else is a `UsageError`. */
export async function readCard(file: Buffer, options: CardOptions): Promise<Card> {
  const { original, data, image } = await unpack(file);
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
  const loreText = lore?.entries.map(({ keys, also, text }) => [keys, also, text].join()).join() ?? '';
  checkTextSize(Buffer.byteLength(voice + loreText));
  const picture = image ? await avatarFrom(image) : null;
  return { name, aliases, voice, lore, picture, pictureLost: image !== undefined && !picture, original };
}
