import { basename, extname } from 'node:path';
import { createContext, Script } from 'node:vm';
import type { Lore, LoreEntry, Passage } from '../domain/cast.js';
import { termsOf } from '../text/terms.js';
import { oncePer } from '../util/memo.js';

// What to add to a prompt for a message: a persona's lore entries by their keys, and a cast's reference notes by search.

const SEARCHED_CHARACTERS = 4000;
const PATTERNS_DEADLINE_MS = 25;
/** Compiling cannot be interrupted, so a pattern's length is bounded instead. */
const PATTERN = /^\/(.{1,300})\/([dgimsuy]{0,7})$/s;
/** Scripts that are written without spaces have no word boundaries to respect. */
const IN_A_WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{N}]/u;

/** Only a `vm` script can be given a timeout. It runs our own function, and never anything from a card. */
const CALL = new Script('search()');
let context: { search?: () => void } | undefined;

export function isPattern(key: string): boolean {
  return PATTERN.test(key);
}

function matches(key: string, text: string): boolean {
  const [, source = '', flags] = PATTERN.exec(key) ?? [];
  try {
    return new RegExp(source, flags).test(text);
  } catch {
    return false;
  }
}

/** A card's regular expression may backtrack for hours. Those not reached in time count as not found. */
function patternsFound(patterns: string[], text: string): Set<string> {
  const found = new Set<string>();
  if (patterns.length === 0) return found;
  context ??= createContext({});
  context.search = () => {
    for (const pattern of patterns) if (matches(pattern, text)) found.add(pattern);
  };
  try {
    CALL.runInContext(context, { timeout: PATTERNS_DEADLINE_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
  }
  return found;
}

/** A key may be the start of a word, so that "dragon" finds "dragons", but "art" does not find "start". */
function hasWord(text: string, key: string): boolean {
  if (!IN_A_WORD.test(key[0] ?? '')) return text.includes(key);
  for (let at = text.indexOf(key); at !== -1; at = text.indexOf(key, at + 1)) {
    if (!IN_A_WORD.test(text[at - 1] ?? '')) return true;
  }
  return false;
}

/** The entries that the latest of these messages call for, in the lorebook's order. */
export function loreFor({ depth, entries }: Lore, messages: string[]): LoreEntry[] {
  const text = messages.slice(-depth).join('\n').slice(-SEARCHED_CHARACTERS);
  const lower = text.toLowerCase();
  const patterns = patternsFound(entries.flatMap(({ keys, also }) => [...keys, ...also]).filter(isPattern), text);
  return entries.filter(({ always, keys, also, matchCase }) => {
    const said = (key: string): boolean => {
      if (isPattern(key)) return patterns.has(key);
      return matchCase ? hasWord(text, key) : hasWord(lower, key.toLowerCase());
    };
    return always || (keys.some(said) && (also.length === 0 || also.some(said)));
  });
}

/** About 200 tokens, so that two passages fit beside a conversation in a small window. */
const LONGEST_PASSAGE = 800;
const HEADING = /^ {0,3}(#{1,6}) +(\S.*)$/;
const FENCE = /^ {0,3}(?:```|~~~)/;
/** A word of a heading counts as this many of the text. */
const HEADING_WEIGHT = 3;
/** A passage is kept if it scores at least this share of the best one's score. */
const NEARLY_AS_GOOD = 0.6;

/** A long section is cut between paragraphs, or failing that between lines or sentences. */
function pieces(text: string): string[] {
  const result: string[] = [];
  let rest = text.replace(/\n{3,}/g, '\n\n').trim();
  while (rest.length > LONGEST_PASSAGE) {
    const start = rest.slice(0, LONGEST_PASSAGE);
    const ends = ['\n\n', '\n', '. ', '。', ' '].map((mark) => start.lastIndexOf(mark) + 1);
    const end = ends.find((at) => at > LONGEST_PASSAGE / 4) ?? LONGEST_PASSAGE;
    result.push(start.slice(0, end).trim());
    rest = rest.slice(end).trimStart();
  }
  return rest ? [...result, rest] : result;
}

/** A Markdown file's sections, each titled with the headings above it. */
export function passagesOf(file: string, markdown: string): Passage[] {
  const sections = [{ title: basename(file, extname(file)), lines: [] as string[] }];
  let headings: string[] = [];
  let fenced = false;
  for (const line of markdown.split('\n')) {
    if (FENCE.test(line)) fenced = !fenced;
    const [, marks, heading] = (!fenced && HEADING.exec(line)) || [];
    if (marks && heading) {
      headings = headings.slice(0, marks.length - 1);
      headings[marks.length - 1] = heading.slice(0, 120);
      sections.push({ title: headings.filter(Boolean).join(' / '), lines: [] });
    } else sections.at(-1)?.lines.push(line);
  }
  return sections.flatMap(({ title, lines }) => pieces(lines.join('\n')).map((text) => ({ title, text })));
}

/** For each stem, how often each passage has it. */
type Index = Map<number, Map<Passage, number>>;

export const indexReference = oncePer((passages: Passage[]): Index => {
  const index: Index = new Map();
  for (const passage of passages) {
    const count = (text: string, weight: number): void => {
      for (const term of termsOf(text)) {
        const counts = index.get(term) ?? new Map<Passage, number>();
        index.set(term, counts.set(passage, (counts.get(passage) ?? 0) + weight));
      }
    };
    count(passage.title, HEADING_WEIGHT);
    count(passage.text, 1);
  }
  return index;
});

/** The passages that a message is about, best first. A word or two in common by chance is not enough. */
export function searchReference(passages: Passage[], message: string): Passage[] {
  const index = indexReference(passages);
  const found = new Map<Passage, { score: number; uses: number; covered: number }>();
  let asked = 0;
  for (const term of new Set(termsOf(message))) {
    const counts = index.get(term);
    const rarity = Math.log(1 + passages.length / (counts?.size ?? 1));
    asked += rarity;
    for (const [passage, count] of counts ?? []) {
      const match = found.get(passage) ?? { score: 0, uses: 0, covered: 0 };
      match.score += (rarity * count) / (count + 1);
      match.uses += count;
      match.covered += rarity;
      found.set(passage, match);
    }
  }
  const ranked = [...found]
    .filter(([, { uses, covered }]) => uses >= HEADING_WEIGHT || covered >= asked / 2)
    .sort(([, a], [, b]) => b.score - a.score);
  const least = NEARLY_AS_GOOD * (ranked[0]?.[1].score ?? 0);
  return ranked.filter(([, { score }]) => score >= least).map(([passage]) => passage);
}
