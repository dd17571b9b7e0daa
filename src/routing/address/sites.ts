import type { Words } from './lexicon.js';
import type { Bearer, Name, Occurrence } from './names.js';
import type { Token } from './tokens.js';
import { isEnglishWord } from './words/dictionary.js';
import { LEAD_INS } from './words/formulas.js';
import { COORDINATORS } from './words/grammar.js';

/** No rule looks further from a name than this many tokens, so the work per name is bounded. */
const REACH = 16;

/** A run of words between punctuation, or the part of it on one side of a name. */
export interface Phrase {
  words: Words;
  /** The word nearest to the name looks like another name. */
  touchesName: boolean;
  /** The marks at its far end: empty at the edge of the message. */
  marks: string;
}

/** A name, or names joined by "and", with the words around. */
export interface Site {
  bearers: Bearer[];
  kind: Name['kind'];
  plural: boolean;
  pinged: boolean;
  capitalised: boolean;
  words: Words;
  /** The name's own phrase, on either side of it. */
  before: Phrase;
  after: Phrase;
  /** The phrases beyond those. */
  earlier: Phrase;
  later: Phrase;
}

export function findSites(tokens: Token[], names: Occurrence[]): Site[] {
  return group(tokens, names).map((members) => describe(tokens, members));
}

type Group = [Occurrence, ...Occurrence[]];

/** Commas join names only in a list of three that ends in "and": "I disagree with Ben, Maya" holds no list. */
function group(tokens: Token[], names: Occurrence[]): Group[] {
  const links = names.map((name, index) => linkBetween(tokens, names[index - 1], name));
  for (let index = links.length - 2; index > 0; index--) {
    const next = links[index + 1];
    if (links[index] !== 'comma' || (next !== 'and' && next !== 'comma and')) continue;
    links[index] = 'and';
    links[index + 1] = 'and';
  }
  const groups: Group[] = [];
  names.forEach((name, index) => {
    if (links[index] === 'and') groups.at(-1)?.push(name);
    else groups.push([name]);
  });
  return groups;
}

function linkBetween(
  tokens: Token[],
  left: Occurrence | undefined,
  right: Occurrence,
): 'and' | 'comma' | 'comma and' | 'none' {
  if (!left || left.bearer === 'everyone' || right.kind === 'pronoun') return 'none';
  const [first, second, ...rest] = tokens.slice(left.end, right.start).map(({ text }) => text);
  if (first === undefined) return left.kind === 'given' && right.kind === 'given' ? 'and' : 'none';
  if (second === undefined && COORDINATORS.has(first)) return 'and';
  if (first !== ',' || rest.length > 0) return 'none';
  if (second === undefined) return 'comma';
  return COORDINATORS.has(second) ? 'comma and' : 'none';
}

function describe(tokens: Token[], members: Group): Site {
  const [first] = members;
  const last = members.at(-1) ?? first;
  const withStranger = (edge: number, step: number): boolean =>
    first.bearer !== 'everyone' && COORDINATORS.has(tokens[edge]?.text) && looksLikeName(tokens[edge + step]);
  const start = withStranger(first.start - 1, -1) ? first.start - 2 : first.start;
  const end = withStranger(last.end, 1) ? last.end + 2 : last.end;
  const [before, earlier] = twoPhrases(tokens, start - 1, -1);
  const [after, later] = twoPhrases(tokens, end, 1);
  const plural = members.length > 1 || start < first.start || end > last.end;
  return {
    bearers: members.map(({ bearer }) => bearer),
    kind: members.some(({ kind }) => kind === 'given') ? 'given' : first.kind,
    plural,
    pinged: first.pinged,
    capitalised: tokens[first.start]?.capitalised === true,
    words: tokens.slice(start, end).map(({ text }) => text),
    before,
    after,
    earlier,
    later,
  };
}

function twoPhrases(tokens: Token[], from: number, step: 1 | -1): [Phrase, Phrase] {
  let index = from;
  const take = (marks: boolean): Token[] => {
    const taken: Token[] = [];
    for (let token = tokens[index]; token?.isMark === marks && taken.length < REACH; token = tokens[index]) {
      taken.push(token);
      index += step;
    }
    return step === 1 ? taken : taken.reverse();
  };
  const phrase = (): Phrase => {
    const words = take(false);
    const marks = take(true).map(({ text }) => text);
    const nearest = step === 1 ? words.find(({ text }) => !COORDINATORS.has(text)) : words.at(-1);
    return {
      words: words.map(({ text }) => text),
      touchesName: nearest?.capitalised === true && looksLikeName(nearest),
      marks: marks.join(''),
    };
  };
  return [phrase(), phrase()];
}

function looksLikeName(token: Token | undefined): boolean {
  if (!token || LEAD_INS.has(token.text)) return false;
  return token.capitalised && !isEnglishWord(token.text);
}
