import { LRUCache } from 'lru-cache';
import type { Persona } from '../../../domain/cast.js';
import { oncePer } from '../../../util/memo.js';
import { isEnglishWord } from '../words.js';
import type { Token, Words } from './tokens.js';
import { lexicon, Trie, tokenise } from './tokens.js';
import * as vocab from './vocabulary.js';

export type Named = Pick<Persona, 'id' | 'name' | 'aliases'>;
/** Whom a name refers to. */
export type Referent = { persona: string } | 'human' | 'everyone';

export interface Name {
  referent: Referent;
  /**
   * How readily the words are something other than a vocative. A `given` name is only ever a name, and a `full` one is
   * mostly written about. A `noun` ("doc") or a `verb` ("will") may be no name at all. A `pronoun` needs no context.
   */
  kind: 'given' | 'full' | 'noun' | 'verb' | 'pronoun';
}

/** A name in a message, with any `@`, title and honorific: the tokens from `start` up to `end`. */
interface Occurrence extends Name {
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

const ANY_TITLE = lexicon('', vocab.TITLES, vocab.RANKS);
const HANGUL = /\p{sc=Hangul}/u;

const GROUP_NAMES = new Trie<Name>();
for (const words of vocab.YOU_ALL.entries) GROUP_NAMES.add(words, { referent: 'everyone', kind: 'pronoun' });
for (const words of vocab.EVERYONE.entries) GROUP_NAMES.add(words, { referent: 'everyone', kind: 'verb' });
for (const words of vocab.EVERYONE_FAMILIAR.entries) GROUP_NAMES.add(words, { referent: 'everyone', kind: 'noun' });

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
    return [...tied, handle, GROUP_NAMES.longest(words, index)].reduce((best, each) =>
      (each?.length ?? 0) > (best?.length ?? 0) ? each : best,
    );
  };

  const found: Occurrence[] = [];
  for (let index = 0; index < words.length; index++) {
    const match = isInsideWord(tokens, index) ? undefined : nameAt(index);
    if (!match) continue;
    const at = words[index - 1] === '@';
    const title = words[index - 1] === 'the' ? 0 : vocab.TITLES.lengthBefore(words, index);
    const end = index + match.length + vocab.HONORIFICS.lengthAt(words, index + match.length);
    found.push({ ...match.value, start: index - (at ? 1 : title), end, pinged: at || words[index] === '@' });
    index = end - 1;
  }
  return found;
}

/** Korean is tokenised by syllable for its suffixes, but its words do begin after a space. */
function isInsideWord(tokens: Token[], index: number): boolean {
  return tokens[index]?.attached === true && HANGUL.test(tokens[index - 1]?.text ?? '');
}

const indexCast = oncePer((personas: readonly Named[]): CastIndex => {
  const index = { names: new Trie<Name>(), handles: new Trie<Name>() };
  const add = (trie: Trie<Name>, spellings: (persona: Named) => Spelling[]): void => {
    for (const persona of personas) {
      for (const { words, kind } of spellings(persona)) trie.add(words, { referent: { persona: persona.id }, kind });
    }
  };
  // What a persona is really called comes before what another's name can be shortened to.
  add(index.names, ({ name }) => spellingsOf(name).slice(0, 1));
  add(index.names, ({ aliases }) => aliases.map((alias) => spell([alias])));
  add(index.names, ({ name }) => spellingsOf(name));
  add(index.handles, handlesOf);
  return index;
});

function indexHumans(humans: readonly string[], used: Set<string>): Trie<Name> {
  const index = new Trie<Name>();
  for (const human of humans) {
    for (const { words, kind } of humanSpellings.memo(human)) {
      if (used.has(words[0] ?? '')) index.add(words, { referent: 'human', kind });
    }
  }
  return index;
}

/** "Dr. Ada Obi", then "Ada Obi", "Ada", "Dr. Ada" and "Dr. Obi". */
function spellingsOf(name: string): Spelling[] {
  const parts = name.split(/[\s・·]+/).filter((part) => wordsOf(part).length > 0);
  const [title = '', ...untitled] = parts;
  if (untitled.length === 0) return [spell(parts)];
  if (/^the$/i.test(title)) return [spell(parts), spell(untitled), spell(headOf(untitled))];
  if (!ANY_TITLE.covers(wordsOf(title))) return [spell(parts), spell([title])];
  const titled = [untitled[0], untitled.at(-1)].map((part) => spell([`${title} ${part}`]));
  const rank = vocab.RANKS.covers(wordsOf(title)) ? [spell([title])] : [];
  return [spell(parts), spell(untitled), spell(untitled.slice(0, 1)), ...titled, ...rank];
}

/** "Great and Powerful Oz" is Oz, and "Queen of Hearts" the Queen. */
function headOf(parts: string[]): string[] {
  const end = parts.findIndex((part, index) => index > 0 && vocab.PREPOSITIONS.has(part.toLowerCase()));
  return parts.slice(0, end < 0 ? undefined : end).slice(-1);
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
  if (vocab.VERB_NAMES.has(word) || vocab.AUXILIARIES.has(word) || vocab.LEAD_INS.has(word)) {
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

/** A phrase is cut off after this many words, so the work for each name is bounded. */
const REACH = 16;

/** A run of words between punctuation, or the part of it on one side of a name. */
export interface Phrase {
  words: Words;
  /** The marks at the end that is further from the name: none at the edge of the message. */
  marks: string;
  /** Those marks include a question mark. */
  question: boolean;
  /** At the end that is nearer to the name stands what looks like another name. */
  touchesName: boolean;
}

/** A name, or names joined by "and", with the words around: `earlier, before NAME after, later, beyond`. */
export interface NameUse {
  referents: Referent[];
  words: Words;
  kind: Name['kind'];
  plural: boolean;
  pinged: boolean;
  capitalised: boolean;
  /** It may be no name at all, such as "will" or "doc" with no capital or ping to mark it as one. */
  ordinaryWord: boolean;
  /** Nothing but greetings and interjections precede it in its phrase. */
  opens: boolean;
  /** Nothing but "please" and the like follow it in its phrase. */
  closes: boolean;
  earlier: Phrase;
  before: Phrase;
  after: Phrase;
  later: Phrase;
  beyond: Phrase;
}

type Group = [Occurrence, ...Occurrence[]];
type Link = 'and' | 'comma' | 'comma and' | 'none';

export function findNameUses(tokens: Token[], names: Occurrence[]): NameUse[] {
  return group(tokens, names).map((members) => describe(tokens, members));
}

/** Commas join names only in a list of three or more: "I disagree with Ben, Maya" holds no list. */
function group(tokens: Token[], names: Occurrence[]): Group[] {
  const links = names.map((name, index) => linkBetween(tokens, names[index - 1], name));
  // "ben maya aris read this": names in a row are a list only where they open the message.
  for (let index = 1; names[0]?.start === 0 && isNextInRow(names[index - 1], names[index]); index++)
    links[index] = 'and';
  // "Kofi, Ben and Maya disagree" is far more often said to Kofi than about him.
  const opensList = names[0]?.start === 0 && names[0].kind !== 'full' && links[1] === 'comma' && links[2] === 'and';
  if (opensList && tokens[names[2]?.end ?? 0]?.isMark === false) links[1] = 'none';
  const groups: Group[] = [];
  names.forEach((name, index) => {
    const [previous, link, next = 'none'] = [links[index - 1], links[index], links[index + 1]];
    const listed = link !== 'none' && (previous === 'comma' || (link === 'comma' && next !== 'none'));
    if (link === 'and' || listed) groups.at(-1)?.push(name);
    else groups.push([name]);
  });
  return groups;
}

function isNextInRow(left: Occurrence | undefined, right: Occurrence | undefined): boolean {
  const arePersonas = typeof left?.referent === 'object' && typeof right?.referent === 'object';
  return arePersonas && left.kind === 'given' && right.kind === 'given' && left.end === right.start;
}

function linkBetween(tokens: Token[], left: Occurrence | undefined, right: Occurrence): Link {
  if (!left || left.referent === 'everyone' || right.kind === 'pronoun') return 'none';
  const [first, second, ...rest] = tokens.slice(left.end, right.start).map(({ text }) => text);
  if (second === undefined && vocab.COORDINATORS.has(first)) return 'and';
  if (first !== ',' || rest.length > 0) return 'none';
  if (second === undefined) return 'comma';
  return vocab.COORDINATORS.has(second) ? 'comma and' : 'none';
}

function describe(tokens: Token[], members: Group): NameUse {
  const [first] = members;
  const last = members.at(-1) ?? first;
  const joinsStranger = (edge: number, step: number): boolean =>
    first.referent !== 'everyone' && vocab.COORDINATORS.has(tokens[edge]?.text) && looksLikeName(tokens[edge + step]);
  const start = joinsStranger(first.start - 1, -1) ? first.start - 2 : first.start;
  const end = joinsStranger(last.end, 1) ? last.end + 2 : last.end;
  const [backwards, forwards] = [phrasesFrom(tokens, start - 1, -1), phrasesFrom(tokens, end, 1)];
  const [before, after] = [backwards(), forwards()];
  const words = tokens.slice(start, end).map(({ text }) => text);
  const kind = members.some((member) => member.kind === 'given') ? 'given' : first.kind;
  const capitalised = tokens[first.start]?.capitalised === true;
  const inSentence = before.words.length > 0 || before.marks === ',';
  const properNoun = capitalised && inSentence && first.referent !== 'everyone' && !vocab.MONTHS.has(words[0]);
  return {
    referents: members.map(({ referent }) => referent),
    words,
    kind,
    plural: members.length > 1 || start < first.start || end > last.end,
    pinged: first.pinged,
    capitalised,
    ordinaryWord: (kind === 'noun' || kind === 'verb') && !first.pinged && !properNoun,
    opens: vocab.LEAD_INS.covers(before.words),
    closes: vocab.TAGS.covers(after.words),
    earlier: backwards(),
    before,
    after,
    later: forwards(),
    beyond: forwards(),
  };
}

/** Each call of the result gives the next phrase in that direction. */
function phrasesFrom(tokens: Token[], from: number, step: 1 | -1): () => Phrase {
  let index = from;
  const take = (isMark: boolean): Token[] => {
    const taken: Token[] = [];
    for (let token = tokens[index]; token?.isMark === isMark && taken.length < REACH; token = tokens[index]) {
      taken.push(token);
      index += step;
    }
    return taken;
  };
  const inOrder = (taken: Token[]): string[] => (step === 1 ? taken : taken.toReversed()).map(({ text }) => text);
  return () => {
    const words = take(false);
    const marks = inOrder(take(true)).join('');
    const nearest = vocab.COORDINATORS.has(words[0]?.text) ? words[1] : words[0];
    return { words: inOrder(words), marks, question: marks.includes('?'), touchesName: looksLikeName(nearest) };
  };
}

function looksLikeName(token: Token | undefined): boolean {
  return (
    token?.capitalised === true &&
    ![vocab.FUNCTION_WORDS, vocab.LEAD_INS, vocab.ORDERS].some((words) => words.has(token.text))
  );
}
