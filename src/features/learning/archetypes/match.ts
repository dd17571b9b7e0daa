import type { Cast } from '../../../domain/cast.js';
import { activeArchetype } from '../records.js';
import type { Archetype } from '../schemas.js';
import { cuesOf } from '../starters.js';
import { LOOSE } from './cluster.js';
import { fitOf, weightsOf } from './profile.js';
import { ownWords, type Writing, wordsIn } from './writing.js';

const CONFIDENT = 0.6;
/** Writing that fits a profile this well leaves no doubt, unless it fits another too. */
const FULL_FIT = 0.7;
/** Cues: the fewest that count, and how many in each message leave no doubt. */
const CUES = { fewest: 2, perMessage: 0.8 };

/** Cues found so far, by archetype's key. */
type CueCounts = Record<string, number>;

export interface Matcher {
  /** The key of the archetype whose conversations this writing is like, if one clearly is. */
  byWriting(writing: Writing): string | null;
  /** The same, or else by cues, which need no conversations. They also outrank a likeness that is only loose. */
  match(writing: Writing, counts: CueCounts, messages: number): string | null;
  withCuesOf(counts: CueCounts, message: string): CueCounts;
}

export function createMatcher(archetypes: readonly Archetype[], cast: Cast): Matcher {
  const profiles = archetypes.map(({ key, profile }) => ({ key, weights: weightsOf(profile) }));
  const spaced = (text: string): string => ` ${wordsIn(text).join(' ')} `;
  const cued = archetypes.map((archetype) => ({ key: archetype.key, cues: cuesOf(cast, archetype).map(spaced) }));
  const loose = new Set(archetypes.filter(({ evidence }) => evidence.cohesion < LOOSE).map(({ key }) => key));
  const standsFor = new Map(archetypes.map(({ key }) => [key, activeArchetype(archetypes, key)?.key ?? null]));

  /** A strength of 1 is a full match. Confidence falls as the runner-up draws level. */
  function clearWinner(strengths: { key: string; strength: number }[]): string | null {
    const [first, ...others] = strengths.sort((a, b) => b.strength - a.strength);
    if (!first?.strength) return null;
    const key = standsFor.get(first.key) ?? null;
    const rival = others.find((other) => standsFor.get(other.key) !== key)?.strength ?? 0;
    const confidence = Math.min(1, first.strength) / (1 + (rival / first.strength) ** 3);
    return confidence >= CONFIDENT ? key : null;
  }

  const byWriting = (writing: Writing): string | null =>
    clearWinner(profiles.map(({ key, weights }) => ({ key, strength: fitOf(weights, writing) / FULL_FIT })));

  return {
    byWriting,
    match(writing, counts, messages) {
      const written = byWriting(writing);
      if (written && !loose.has(written)) return written;
      const enough = Math.max(CUES.fewest, CUES.perMessage * messages);
      return clearWinner(Object.entries(counts).map(([key, count]) => ({ key, strength: count / enough }))) ?? written;
    },
    withCuesOf(counts, message) {
      const text = spaced(ownWords(message));
      const found = cued.map(({ key, cues }): [string, number] => [
        key,
        (counts[key] ?? 0) + cues.filter((cue) => text.includes(cue)).length,
      ]);
      return Object.fromEntries(found.filter(([, count]) => count > 0));
    },
  };
}
