import { LRUCache } from 'lru-cache';
import type { Persona } from '../../domain/cast.js';
import { lexicon, Trie, type Words } from './lexicon.js';
import { type Token, tokenise } from './tokens.js';
import { isEnglishWord } from './words/dictionary.js';
import * as formulas from './words/formulas.js';
import { AUXILIARIES } from './words/grammar.js';

export type Named = Pick<Persona, 'id' | 'name' | 'aliases'>;
export type Bearer = { persona: string } | 'human' | 'everyone';

export interface Name {
  bearer: Bearer;
  /**
   * How readily the words are something other than a vocative. A `given` name is only ever a name, and a `full` one is
   * mostly written about. A `noun` ("doc") or a `verb` ("will") may be no name at all. A `pronoun` needs no context.
   */
  kind: 'given' | 'full' | 'noun' | 'verb' | 'pronoun';
}

/** A name in a message, with any `@`, title and honorific: the tokens from `start` up to `end`. */
export interface Occurrence extends Name {
  start: number;
  end: number;
  pinged: boolean;
}

interface Spelling {
  words: Words;
  kind: Name['kind'];
}

const ANY_TITLE = lexicon('', formulas.TITLES, formulas.RANKS);
const HANGUL = /\p{sc=Hangul}/u;

const CROWD = new Trie<Name>();
for (const words of formulas.YOU_ALL.entries) CROWD.add(words, { bearer: 'everyone', kind: 'pronoun' });
for (const words of formulas.EVERYONE.entries) CROWD.add(words, { bearer: 'everyone', kind: 'verb' });
for (const words of formulas.EVERYONE_FAMILIAR.entries) CROWD.add(words, { bearer: 'everyone', kind: 'noun' });

const casts = new WeakMap<readonly Named[], Trie<Name>>();
const humanSpellings = new LRUCache<string, Spelling[]>({ max: 5000, memoMethod: (name) => spellingsOf(name) });

/** Every name in the message, in order. Where names overlap, the longest wins. */
export function findNames(tokens: Token[], personas: readonly Named[], humans: readonly string[]): Occurrence[] {
  const words = tokens.map(({ text }) => text);
  const cast = indexCast(personas);
  const people = indexHumans(humans, new Set(words));
  const nameAt = (index: number): { value: Name; length: number } | undefined => {
    const persona = cast.longest(words, index);
    const human = people.longest(words, index);
    // A name that both answer to means the human, unless it is the persona's full name.
    const tied = persona?.value.kind === 'full' ? [persona, human] : [human, persona];
    return [...tied, CROWD.longest(words, index)].reduce((best, each) =>
      (each?.length ?? 0) > (best?.length ?? 0) ? each : best,
    );
  };

  const found: Occurrence[] = [];
  for (let index = 0; index < words.length; index++) {
    const match = isInsideWord(tokens, index) ? undefined : nameAt(index);
    if (!match) continue;
    const at = words[index - 1] === '@';
    const title = words[index - 1] === 'the' ? 0 : formulas.TITLES.lengthBefore(words, index);
    const end = index + match.length + formulas.HONORIFICS.lengthAt(words, index + match.length);
    found.push({ ...match.value, start: index - (at ? 1 : title), end, pinged: at || words[index] === '@' });
    index = end - 1;
  }
  return found;
}

/** Korean is tokenised by syllable for its suffixes, but its words do begin after a space. */
function isInsideWord(tokens: Token[], index: number): boolean {
  return tokens[index]?.attached === true && HANGUL.test(tokens[index - 1]?.text ?? '');
}

function indexCast(personas: readonly Named[]): Trie<Name> {
  const known = casts.get(personas);
  if (known) return known;
  const index = new Trie<Name>();
  const add = (id: string, spellings: Spelling[]): void => {
    for (const { words, kind } of spellings) index.add(words, { bearer: { persona: id }, kind });
  };
  // What a persona is really called comes before what another's name can be shortened to.
  for (const { id, name } of personas) add(id, spellingsOf(name).slice(0, 1));
  for (const { id, aliases } of personas)
    add(
      id,
      aliases.map((alias) => spell([alias], 'given')),
    );
  for (const { id, name } of personas) add(id, spellingsOf(name));
  for (const { id, name } of personas) add(id, handlesOf(id, name));
  casts.set(personas, index);
  return index;
}

function indexHumans(humans: readonly string[], used: Set<string>): Trie<Name> {
  const index = new Trie<Name>();
  for (const human of humans) {
    for (const { words, kind } of humanSpellings.memo(human)) {
      if (used.has(words[0] ?? '')) index.add(words, { bearer: 'human', kind });
    }
  }
  return index;
}

/** "Dr. Ada Obi", then "Ada Obi", "Ada", "Dr. Ada" and "Dr. Obi". */
function spellingsOf(name: string): Spelling[] {
  const parts = name.split(/[\s・·]+/).filter((part) => wordsOf(part).length > 0);
  const [title = '', ...untitled] = parts;
  if (untitled.length === 0) return [spell(parts)];
  if (!ANY_TITLE.covers(wordsOf(title))) return [spell(parts), spell([title])];
  const titled = [untitled.slice(0, 1), untitled.slice(-1)].map((part) => spell([title, ...part], 'given'));
  const rank = formulas.RANKS.covers(wordsOf(title)) ? [spell([title])] : [];
  return [spell(parts), spell(untitled), spell(untitled.slice(0, 1)), ...titled, ...rank];
}

function handlesOf(id: string, name: string): Spelling[] {
  const words = wordsOf(name);
  return [id, words.join(''), words.join('_'), words.join('-')].map((handle) => spell([`@${handle}`]));
}

function spell(parts: string[], kindIfSeveral: Name['kind'] = 'full'): Spelling {
  const words = wordsOf(parts.join(' '));
  const [word = ''] = words;
  if (words.length > 1) return { words, kind: parts.length > 1 ? kindIfSeveral : 'given' };
  if (formulas.VERB_NAMES.has(word) || AUXILIARIES.has(word) || formulas.LEAD_INS.has(word)) {
    return { words, kind: 'verb' };
  }
  return { words, kind: isEnglishWord(word) ? 'noun' : 'given' };
}

/** Punctuation around a name is decoration. */
function wordsOf(name: string): Words {
  const tokens = tokenise(name);
  const first = tokens.findIndex(({ isMark }) => !isMark);
  return tokens.slice(first, tokens.findLastIndex(({ isMark }) => !isMark) + 1).map(({ text }) => text);
}
