import type { Persona } from './cast.js';

export const LONGEST_NAME = 80;
const LONGEST_ID = 20;

/** Words that stand before a name without being one, so that "Dr Ito" and "Dr Ruiz" can share a cast. */
const TITLE = /^(?:the|an?|dr|doctor|prof|professor|mr|mrs|ms|mx|miss|sir|lady|lord|captain|coach|aunt|uncle)\.?$/i;

/** What a persona answers to in a message. */
export function spokenNames({ name, aliases }: Pick<Persona, 'name' | 'aliases'>): string[] {
  return [...new Set([name, firstName(name), ...aliases])];
}

/** Those, and the id, which a command takes too. */
export function namesOf({ id, name, aliases }: Pick<Persona, 'id' | 'name' | 'aliases'>): string[] {
  return [name, firstName(name), id, ...aliases];
}

export function firstName(name: string): string {
  // "The Great and Powerful Oz" is Oz, and "The Queen of Hearts" the Queen.
  const head = /^the (?:.*? )??(\S+)(?: (?:of|in|from|with|at|on) .*)?$/i.exec(name)?.[1];
  return head ?? name.split(' ').find((word) => /\p{L}/u.test(word) && !TITLE.test(word)) ?? name;
}

/** Equal for two spellings of one name. */
export function foldName(name: string): string {
  return oneLine(name).normalize('NFKC').toLowerCase().replace(/^@/, '');
}

/** Without line breaks, control characters or the marks that reverse the text around them. */
export function oneLine(text: string): string {
  return text
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

/** Why a platform would not post under this name, with the remedy, or null if all of them would. */
export function nameFault(name: string): string | null {
  if (!/[\p{L}\p{N}]/u.test(name)) return 'needs at least one letter or digit.';
  if (name.length > LONGEST_NAME) {
    return `has ${name.length} characters, and Discord allows ${LONGEST_NAME}. Shorten it.`;
  }
  const reserved = /clyde|discord|^everyone$|^here$/i.exec(name)?.[0];
  if (!reserved) return null;
  return `cannot be "${name}": Discord refuses names with "${reserved}". Spell it another way, and keep this spelling as an alias.`;
}

/** The id of a persona that has no file yet, short enough to travel in a form or a button. */
export function shortId(name: string): string {
  return toId([...toId(name)].slice(0, LONGEST_ID).join(''));
}

/** "Old Tom" and "old_tom" are both `old-tom`. */
export function toId(text: string): string {
  return (foldName(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('-');
}
