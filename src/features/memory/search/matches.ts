import type { Question } from './question.js';
import { type Entry, POSTING, type ScopeIndex } from './scope-index.js';

/** BM25's parameters. Chat messages are short, so length counts for little. */
const SATURATION = 0.9;
const LENGTH = 0.4;
/** Of a common word, only the latest uses are read, so that a search costs little more as a scope grows. */
const MOST_POSTINGS = 1500;
const SAMPLE = 48;
/** Keeps a few memories from making a slight likeness look outstanding. */
const LEAST_SPREAD = 0.02;

/** How a question's words match the entries of one index. Masks have a bit for each of its terms. */
export interface WordMatches {
  entries: Entry[];
  score(entry: Entry | undefined): number;
  mask(entry: Entry | undefined): number;
  maskOfSitting(entry: Entry): number;
  /** The share of the question's weight that a mask covers. */
  share(mask: number): number;
}

export function matchWords(index: ScopeIndex, { terms }: Question): WordMatches {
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
export function matchMeaning(indexes: ScopeIndex[], query: Float32Array): (index: ScopeIndex, entry: Entry) => number {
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
