import type { Words } from './lexicon.js';
import type { Bearer, Name, Occurrence } from './names.js';
import type { Token } from './tokens.js';
import { LEAD_INS, MONTHS, TAGS } from './words/formulas.js';
import { COORDINATORS, FUNCTION_WORDS } from './words/grammar.js';
import { ORDERS } from './words/verbs.js';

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
export interface Site {
  bearers: Bearer[];
  words: Words;
  kind: Name['kind'];
  plural: boolean;
  pinged: boolean;
  capitalised: boolean;
  /** An ordinary word, with no capital that only a name would have. */
  doubtful: boolean;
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

export function findSites(tokens: Token[], names: Occurrence[]): Site[] {
  return group(tokens, names).map((members) => describe(tokens, members));
}

/** Commas join names only in a list of three or more: "I disagree with Ben, Maya" holds no list. */
function group(tokens: Token[], names: Occurrence[]): Group[] {
  const links = names.map((name, index) => linkBetween(tokens, names[index - 1], name));
  // "Kofi, Ben and Maya disagree" is far more often said to Kofi than about him.
  if (names[0]?.start === 0 && names[0].kind !== 'full' && links[1] === 'comma' && links[2] === 'and')
    links[1] = 'none';
  const groups: Group[] = [];
  names.forEach((name, index) => {
    const [previous, link, next = 'none'] = [links[index - 1], links[index], links[index + 1]];
    const listed = link !== 'none' && (previous === 'comma' || (link === 'comma' && next !== 'none'));
    if (link === 'and' || listed) groups.at(-1)?.push(name);
    else groups.push([name]);
  });
  return groups;
}

function linkBetween(tokens: Token[], left: Occurrence | undefined, right: Occurrence): Link {
  if (!left || left.bearer === 'everyone' || right.kind === 'pronoun') return 'none';
  const [first, second, ...rest] = tokens.slice(left.end, right.start).map(({ text }) => text);
  if (first === undefined) return left.start === 0 && left.kind === 'given' && right.kind === 'given' ? 'and' : 'none';
  if (second === undefined && COORDINATORS.has(first)) return 'and';
  if (first !== ',' || rest.length > 0) return 'none';
  if (second === undefined) return 'comma';
  return COORDINATORS.has(second) ? 'comma and' : 'none';
}

function describe(tokens: Token[], members: Group): Site {
  const [first] = members;
  const last = members.at(-1) ?? first;
  const joinsStranger = (edge: number, step: number): boolean =>
    first.bearer !== 'everyone' && COORDINATORS.has(tokens[edge]?.text) && looksLikeName(tokens[edge + step]);
  const start = joinsStranger(first.start - 1, -1) ? first.start - 2 : first.start;
  const end = joinsStranger(last.end, 1) ? last.end + 2 : last.end;
  const [backwards, forwards] = [phrasesFrom(tokens, start - 1, -1), phrasesFrom(tokens, end, 1)];
  const [before, after] = [backwards(), forwards()];
  const words = tokens.slice(start, end).map(({ text }) => text);
  const kind = members.some((member) => member.kind === 'given') ? 'given' : first.kind;
  const capitalised = tokens[first.start]?.capitalised === true;
  const inSentence = before.words.length > 0 || before.marks === ',';
  const properNoun = capitalised && inSentence && first.bearer !== 'everyone' && !MONTHS.has(words[0]);
  return {
    bearers: members.map(({ bearer }) => bearer),
    words,
    kind,
    plural: members.length > 1 || start < first.start || end > last.end,
    pinged: first.pinged,
    capitalised,
    doubtful: (kind === 'noun' || kind === 'verb') && !first.pinged && !properNoun,
    opens: LEAD_INS.covers(before.words),
    closes: TAGS.covers(after.words),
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
    const nearest = COORDINATORS.has(words[0]?.text) ? words[1] : words[0];
    return { words: inOrder(words), marks, question: marks.includes('?'), touchesName: looksLikeName(nearest) };
  };
}

function looksLikeName(token: Token | undefined): boolean {
  return token?.capitalised === true && ![FUNCTION_WORDS, LEAD_INS, ORDERS].some((words) => words.has(token.text));
}
