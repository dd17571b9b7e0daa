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

interface CastIndex {
  names: Trie<Name>;
  /** Names only after `@`: the id, and the full name as one word. */
  handles: Trie<Name>;
}

const ANY_TITLE = lexicon('', formulas.TITLES, formulas.RANKS);
const HANGUL = /\p{sc=Hangul}/u;

const CROWD = new Trie<Name>();
for (const words of formulas.YOU_ALL.entries) CROWD.add(words, { bearer: 'everyone', kind: 'pronoun' });
for (const words of formulas.EVERYONE.entries) CROWD.add(words, { bearer: 'everyone', kind: 'verb' });
for (const words of formulas.EVERYONE_FAMILIAR.entries) CROWD.add(words, { bearer: 'everyone', kind: 'noun' });

const casts = new WeakMap<readonly Named[], CastIndex>();
const humanSpellings = new LRUCache<string, Spelling[]>({ max: 5000, memoMethod: (name) => spellingsOf(name) });

/** Every name in the message, in order. Where names overlap, the longest wins. */
export function findNames(tokens: Token[], personas: readonly Named[], humans: readonly string[]): Occurrence[] {
  const words = tokens.map(({ text }) => text);
  const cast = indexCast(personas);
  const people = indexHumans(humans, new Set(words));
  const nameAt = (index: number): { value: Name; length: number } | undefined => {
    const persona = cast.names.longest(words, index);
    const handle = words[index - 1] === '@' ? cast.handles.longest(words, index) : undefined;
    const human = people.longest(words, index);
    // A name that both answer to means the human, unless it is the persona's full name.
    const tied = persona?.value.kind === 'full' ? [persona, human] : [human, persona];
    return [...tied, handle, CROWD.longest(words, index)].reduce((best, each) =>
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

function indexCast(personas: readonly Named[]): CastIndex {
  const known = casts.get(personas);
  if (known) return known;
  const index = { names: new Trie<Name>(), handles: new Trie<Name>() };
  const add = (trie: Trie<Name>, spellings: (persona: Named) => Spelling[]): void => {
    for (const persona of personas) {
      for (const { words, kind } of spellings(persona)) trie.add(words, { bearer: { persona: persona.id }, kind });
    }
  };
  // What a persona is really called comes before what another's name can be shortened to.
  add(index.names, ({ name }) => spellingsOf(name).slice(0, 1));
  add(index.names, ({ aliases }) => aliases.map((alias) => spell([alias])));
  add(index.names, ({ name }) => spellingsOf(name));
  add(index.handles, handlesOf);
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
  const titled = [untitled[0], untitled.at(-1)].map((part) => spell([`${title} ${part}`]));
  const rank = formulas.RANKS.covers(wordsOf(title)) ? [spell([title])] : [];
  return [spell(parts), spell(untitled), spell(untitled.slice(0, 1)), ...titled, ...rank];
}

function handlesOf({ id, name }: Named): Spelling[] {
  const words = wordsOf(name);
  return [id, words.join(''), words.join('_'), words.join('-')].map((handle) => spell([handle]));
}

/** Several parts make a full name. One part is a given name, however many tokens it has. */
function spell(parts: string[]): Spelling {
  const words = wordsOf(parts.join(' '));
  const [word = ''] = words;
  if (words.length > 1) return { words, kind: parts.length > 1 ? 'full' : 'given' };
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
