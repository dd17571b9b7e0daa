import { basename, extname } from 'node:path';
import type { Passage } from '../domain/cast.js';
import { termsOf } from '../text/terms.js';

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
const indexes = new WeakMap<Passage[], Index>();

export function indexReference(passages: Passage[]): Index {
  const known = indexes.get(passages);
  if (known) return known;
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
  indexes.set(passages, index);
  return index;
}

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
