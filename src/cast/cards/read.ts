import { createHash } from 'node:crypto';
import type { LoreEntry } from '../../domain/cast.js';
import { Lore } from '../../domain/cast.js';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import { LONGEST_NAME, nameFault, oneLine } from '../../domain/names.js';
import { isPattern } from '../retrieval.js';
import type { CardData, CardEntry } from './unpack.js';
import { avatarFrom, checkTextSize, unpack } from './unpack.js';

// Names are one-character placeholders until the end, so that a name is never read as a macro and the text cannot grow.
const [CHAR_MARK, USER_MARK] = ['\ufdd0', '\ufdd1'];
const INNERMOST = /\{\{([^{}]*)\}\}/g;
const DEEPEST = 5;

/** The same for the same macro in the same place, so that a persona's prompt never changes. */
function choose(count: number, seed: string): number {
  return createHash('sha256').update(seed).digest().readUInt32BE() % count;
}

/** Undefined for a macro that is not known, which stays as it was written. */
function resolved(macro: string, offset: number): string | undefined {
  if (macro.trimStart().startsWith('//')) return '';
  const [head = '', name = ''] = /^\s*([a-z_]+)\s*(?:::|:|$)?/i.exec(macro) ?? [];
  const argument = macro.slice(head.length);
  switch (name.toLowerCase()) {
    case 'char':
      return argument ? undefined : CHAR_MARK;
    case 'user':
      return argument ? undefined : USER_MARK;
    case 'random':
    case 'pick': {
      const options = argument.split(head.endsWith('::') ? '::' : /(?<!\\),/);
      return options[choose(options.length, `${offset}${macro}`)]?.replaceAll('\\,', ',').trim();
    }
    case 'roll': {
      const sides = Number(/^1?d?([1-9]\d{0,8})$/i.exec(argument.trim().replace(/^(?=\d+$)/, 'd'))?.[1]);
      return sides ? String(1 + choose(sides, `${offset}${macro}`)) : undefined;
    }
    case 'reverse':
      return [...argument].reverse().join('');
    // Coterie's own instructions, which `original` stands for, are always there.
    case 'original':
    case 'comment':
    case 'hidden_key':
      return '';
    default:
      return undefined;
  }
}

/** Resolves every macro but `{{user}}`, which waits until there is someone to answer. */
export function expandMacros(text: string, character: string): string {
  let result = text
    .replace(/[\ufdd0\ufdd1]/g, '')
    .replace(/<(?:bot|char)>/gi, CHAR_MARK)
    .replace(/<user>/gi, USER_MARK);
  for (let depth = 0; depth < DEEPEST && result.includes('{{'); depth++) {
    result = result.replace(INNERMOST, (whole, macro: string, offset: number) => resolved(macro, offset) ?? whole);
  }
  return result.replaceAll(CHAR_MARK, () => character).replaceAll(USER_MARK, '{{user}}');
}

const DECORATOR = /^@@.*\n?/gm;
const SPECIAL = /[\\^$.*+?()[\]{}|]/;

/** Some editors set `use_regex` on every entry, so a key that is plain, or no valid pattern, stays a word. */
function asKey(key: string, { use_regex, case_sensitive }: CardEntry): string {
  const pattern = `/${key}/${case_sensitive ? '' : 'i'}`;
  if (!use_regex || isPattern(key) || !SPECIAL.test(key) || !isPattern(pattern)) return key;
  try {
    new RegExp(key);
    return pattern;
  } catch {
    return key;
  }
}

function entryOf(entry: CardEntry, expand: (text: string) => string): LoreEntry[] {
  const decorators = entry.content.match(DECORATOR)?.map((line) => line.trim()) ?? [];
  const always = entry.constant === true || decorators.includes('@@activate');
  const keysOf = (keys: string[]): string[] =>
    keys.map((key) => oneLine(expand(key))).flatMap((key) => (key ? asKey(key, entry) : []));
  const keys = keysOf(entry.keys);
  const text = expand(entry.content.replace(DECORATOR, '')).trim();
  const never = entry.enabled === false || (!always && (keys.length === 0 || decorators.includes('@@dont_activate')));
  if (never || !text) return [];
  const also = entry.selective ? keysOf(entry.secondary_keys) : [];
  return [{ keys, also, always, matchCase: entry.case_sensitive ?? false, priority: entry.priority ?? 0, text }];
}

/** Zero and less are how editors write "not set". */
function upTo(most: number, amount: number | undefined): number | undefined {
  return amount && amount >= 1 ? Math.min(most, Math.round(amount)) : undefined;
}

/** A card's lorebook as a persona's lore, or null if nothing in it could ever apply. */
function loreFrom(book: CardData['character_book'], expand: (text: string) => string): Lore | null {
  const inOrder = book.entries.toSorted((a, b) => (a.insertion_order ?? 0) - (b.insertion_order ?? 0));
  const entries = inOrder.flatMap((entry) => entryOf(entry, expand));
  if (entries.length === 0) return null;
  const [depth, tokens] = [upTo(LIMITS.loreDepth, book.scan_depth), upTo(LIMITS.loreTokens, book.token_budget)];
  return Lore.parse({ depth, tokens, entries });
}

/** A character card, ready to become a persona. */
export interface Card {
  name: string;
  aliases: string[];
  voice: string;
  lore: Lore | null;
  /** A small PNG with no card in it. */
  picture: Buffer | null;
  /** The card came in a picture that could not be decoded. */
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
  // If a valid name was replaced, it clashed with another persona's, and would clash again as an alias.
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
