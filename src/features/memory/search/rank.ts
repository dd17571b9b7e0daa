import { DAY } from '../../../domain/time.js';
import type { Provenance } from '../../../privacy/audience.js';
import type { Question } from './question.js';
import type { Entry, ScopeIndex } from './scope-index.js';
import { POSTING } from './scope-index.js';

/** BM25's parameters. Chat messages are short, so length counts for little. */
const SATURATION = 0.9;
const LENGTH = 0.4;
/** Of a common word, only the latest uses are read, so that a search costs little more as a scope grows. */
const MOST_POSTINGS = 1500;
const SAMPLE = 48;
/** Keeps a few memories from making a slight likeness look outstanding. */
const LEAST_SPREAD = 0.02;

/** How a question's words match the entries of one index. Masks have a bit for each of its terms. */
interface WordMatches {
  entries: Entry[];
  score(entry: Entry | undefined): number;
  mask(entry: Entry | undefined): number;
  maskOfSitting(entry: Entry): number;
  /** The share of the question's weight that a mask covers. */
  share(mask: number): number;
}

function matchWords(index: ScopeIndex, { terms }: Question): WordMatches {
  const slots = index.entries.length;
  const [scores, masks, sittings] = [new Float32Array(slots), new Int32Array(slots), new Int32Array(slots)];
  const entries: Entry[] = [];
  const usualLength = index.totalTerms / index.byId.size;
  // A long message has many terms, and each gets less time.
  const most = Math.ceil(MOST_POSTINGS / Math.max(1, terms.length / 4));
  for (const [bit, { term, weight }] of terms.entries()) {
    for (const posting of index.postings.get(term)?.slice(-most) ?? []) {
      const entry = index.entries[Math.floor(posting / POSTING)];
      if (!entry) continue;
      const { slot, sitting } = entry;
      const uses = posting % POSTING;
      const damping = SATURATION * (1 - LENGTH + (LENGTH * entry.terms) / usualLength);
      if (masks[slot] === 0) entries.push(entry);
      scores[slot] = (scores[slot] ?? 0) + (weight * uses * (SATURATION + 1)) / (uses + damping);
      masks[slot] = (masks[slot] ?? 0) | (1 << bit);
      sittings[sitting] = (sittings[sitting] ?? 0) | (1 << bit);
    }
  }
  return {
    entries,
    score: (entry) => (entry && scores[entry.slot]) ?? 0,
    mask: (entry) => (entry && masks[entry.slot]) ?? 0,
    maskOfSitting: ({ sitting }) => sittings[sitting] ?? 0,
    share: (mask) => terms.reduce((sum, { weight }, bit) => sum + ((mask >> bit) & 1) * weight, 0),
  };
}

/**
 * How far an entry's likeness to the query stands out from the usual, in standard deviations, so that every embedder
 * has the same scale. An entry with no vector is taken to be usual.
 */
function matchMeaning(indexes: ScopeIndex[], query: Float32Array): (index: ScopeIndex, entry: Entry) => number {
  const sample = indexes.flatMap(({ entries, vectors }) => {
    const count = Math.min(SAMPLE, entries.length);
    const slots = Array.from({ length: count }, (_, n) => Math.floor((n * entries.length) / count));
    return slots.flatMap((slot) => vectors.similarity(slot, query) ?? []);
  });
  const mean = sample.reduce((sum, value) => sum + value, 0) / (sample.length || 1);
  const variance = sample.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (sample.length || 1);
  const spread = Math.max(LEAST_SPREAD, Math.sqrt(variance));
  const known = new Map<Entry, number>();
  return ({ vectors }, entry) => {
    if (!known.has(entry)) known.set(entry, ((vectors.similarity(entry.slot, query) ?? mean) - mean) / spread);
    return known.get(entry) ?? 0;
  };
}

/**
 * What each clue adds to a memory's score: with a vector for the question, and by words alone. They were fitted by
 * softmax regression on three LoCoMo conversations and rounded. `npm run eval` reports those apart from the others.
 */
export const WEIGHTS = {
  /** BM25, of the memory and of a question that it answers. */
  words: [1.3, 2],
  wordsOfQuestion: [1, 1.5],
  /** The share of the question's words that are found within two messages of it, up to it, and in its sitting. */
  wordsAround: [1.5, 2.3],
  wordsSoFar: [2.1, 2.3],
  wordsOfSitting: [1.9, 2],
  /** Likeness in meaning: of the memory, a question that it answers, the message two before, and the one after. */
  meaning: [0.26, 0],
  meaningOfQuestion: [0.13, 0],
  meaningEarlier: [0.1, 0],
  meaningAfter: [0.19, 0],
  /** It was said by the first person asked about, or by any of them. */
  firstSpeaker: [1, 1.1],
  anySpeaker: [1.9, 1.9],
  /** It was said at the time that the question names, or soon after. */
  inPeriod: [3.4, 3.4],
  /** It says when something happened, and that is what was asked. */
  tellsTime: [0.3, 0.1],
  tellsTimeAsked: [2.3, 2.2],
  /** News tends to be long, in the first person, no question, and told at the start of a sitting. */
  length: [0.5, 0.4],
  personal: [0.3, 0.25],
  endsAsking: [-0.5, -0.5],
  opens: [0.5, 0.2],
} as const;

type Clues = Record<keyof typeof WEIGHTS, number>;

/** How many entries each way of finding puts forward. Only they and their neighbours are weighed in full. */
const SHORTLIST = { words: 50, roughly: 150, meaning: 40, period: 150 };
/** People tell of a thing in the days after it. */
const TOLD_WITHIN = 7 * DAY;
/** With no word in common, a memory bears on the question only if it is this alike. */
const ALIKE = 0.28;

export interface Hit {
  id: string;
  origin: Provenance;
  /** It shares words, meaning or a date with the question, and is not merely the best of what there is. */
  related: boolean;
  /** The cosine with the query, and by how many standard deviations that stands out. */
  likeness: number;
  standing: number;
  /** The answer to it, or the question that it answers. */
  companion: string | undefined;
}

interface Search {
  index: ScopeIndex;
  question: Question;
  query: Float32Array | undefined;
  words: WordMatches;
  meaning(entry: Entry | undefined): number;
}

function beside(entry: Entry | undefined, side: 'before' | 'after'): Entry | undefined {
  const other = entry?.[side];
  return other?.sitting === entry?.sitting ? other : undefined;
}

function companionOf(entry: Entry): Entry | undefined {
  const before = beside(entry, 'before');
  if (entry.endsAsking) return beside(entry, 'after');
  return before?.asks ? before : undefined;
}

function best(entries: Entry[], count: number, score: (entry: Entry) => number): Entry[] {
  if (entries.length <= count) return entries;
  const scores = entries.map(score);
  const least = new Float64Array(scores).sort().at(-count) ?? 0;
  const above = entries.filter((_, n) => (scores[n] ?? 0) > least);
  const level = entries.filter((_, n) => scores[n] === least);
  return [...above, ...level.slice(above.length - count)];
}

function shortlist({ index, question, query, words, meaning }: Search, skip: (entry: Entry) => boolean): Set<Entry> {
  const { period, speakers } = question;
  const wanted = (entry: Entry | undefined): entry is Entry => entry !== undefined && !skip(entry);
  const byWords = (entry: Entry): number => words.score(entry) * (speakers[0]?.has(entry.speaker) ? 1.5 : 1);
  const near = query ? index.vectors.near(query, SHORTLIST.roughly).map((slot) => index.entries[slot]) : [];
  const dated = period ? index.entries.filter((e) => e && e.at >= period.from && e.at < period.to + TOLD_WITHIN) : [];
  const found = [
    ...best(words.entries.filter(wanted), SHORTLIST.words, byWords),
    ...best(near.filter(wanted), SHORTLIST.meaning, meaning),
  ];
  const around = found.flatMap((entry) => {
    const after = beside(entry, 'after');
    return [beside(entry, 'before'), after, beside(after, 'after')];
  });
  return new Set([...found, ...around.filter(wanted), ...best(dated.filter(wanted), SHORTLIST.period, byWords)]);
}

function cluesOf({ question, words, meaning }: Search, entry: Entry): Clues {
  const { period, speakers } = question;
  const [before, after] = [beside(entry, 'before'), beside(entry, 'after')];
  const [earlier, later] = [beside(before, 'before'), beside(after, 'after')];
  const { score, mask } = words;
  const asked = before?.asks ? before : undefined;
  const sincePeriod = period && entry.at >= period.from ? Math.max(0, entry.at - period.to) : Infinity;
  return {
    words: score(entry),
    wordsOfQuestion: score(asked),
    wordsAround: words.share(mask(earlier) | mask(before) | mask(entry) | mask(after) | mask(later)),
    wordsSoFar: words.share(mask(earlier) | mask(before) | mask(entry)),
    wordsOfSitting: words.share(words.maskOfSitting(entry)),
    meaning: meaning(entry),
    meaningOfQuestion: meaning(asked),
    meaningEarlier: meaning(earlier),
    meaningAfter: meaning(after),
    firstSpeaker: Number(speakers[0]?.has(entry.speaker) ?? false),
    anySpeaker: Number(speakers.some((named) => named.has(entry.speaker))),
    inPeriod: Math.exp(-sincePeriod / TOLD_WITHIN),
    tellsTime: Number(entry.tellsTime),
    tellsTimeAsked: Number(entry.tellsTime && question.asksTime),
    length: Math.log(1 + Math.min(entry.terms, 40)),
    personal: Number(entry.personal),
    endsAsking: Number(entry.endsAsking),
    opens: Number(earlier === undefined),
  };
}

/** The entries of these indexes that may answer a question, best first. */
export function rank(
  indexes: ScopeIndex[],
  question: Question,
  query: Float32Array | undefined,
  { skip, limit }: { skip(entry: Entry): boolean; limit: number },
): Hit[] {
  const standing = query && matchMeaning(indexes, query);
  const weights = Object.entries(WEIGHTS).map(([clue, pair]) => [clue as keyof Clues, pair[query ? 0 : 1]] as const);
  const hits = indexes.flatMap((index) => {
    const meaning = (entry: Entry | undefined): number => (entry && standing?.(index, entry)) ?? 0;
    const search = { index, question, query, words: matchWords(index, question), meaning };
    return [...shortlist(search, skip)].map((entry) => {
      const clues = cluesOf(search, entry);
      return { entry, index, clues, score: weights.reduce((sum, [clue, weight]) => sum + weight * clues[clue], 0) };
    });
  });
  return hits
    .sort((a, b) => b.score - a.score || b.entry.order - a.entry.order)
    .slice(0, limit)
    .map(({ entry, index, clues }) => {
      const likeness = (query && index.vectors.similarity(entry.slot, query)) ?? 0;
      const related = clues.words + clues.wordsOfQuestion > 0 || clues.inPeriod === 1 || likeness >= ALIKE;
      const { id, origin } = entry;
      return { id, origin, related, likeness, standing: clues.meaning, companion: companionOf(entry)?.id };
    });
}
