import type { Tone } from '../domain/cast.js';
import { normal, pick, shuffled } from '../features/learning/chance.js';
import { mean } from '../features/learning/numbers.js';
import type { Random } from '../ports/clock.js';

const TONES_LIKED: Tone[] = ['gentle', 'direct', 'challenging'];
const OPENING_TURNS = 3;
const RATING = { middle: 3, swing: 1.5, noise: 0.6, generosity: 0.3 };

/** What one kind of person wants. Nothing but the simulation ever sees it. */
export interface Taste {
  /** The roles that they like in their opening turns and after them, and the one that they dislike. */
  opening: string;
  later: string;
  disliked: string;
  tone: Tone | null;
  /** Some kinds rate everything higher. */
  generosity: number;
}

/** Kinds take turns to care about who speaks, about the order too, and about the tone too. */
export function drawTaste(index: number, roles: readonly string[], random: Random): Taste {
  const [liked = '', disliked = '', second = liked] = shuffled(roles, random);
  return {
    opening: liked,
    later: index % 3 === 1 ? second : liked,
    disliked,
    tone: index % 3 === 2 ? (pick(TONES_LIKED, random) ?? null) : null,
    generosity: RATING.generosity * normal(random),
  };
}

export function flipped(taste: Taste): Taste {
  return { ...taste, opening: taste.disliked, later: taste.disliked, disliked: taste.opening };
}

/** With the replies of one turn, counted from 0: from -1 to 1. */
export function satisfactionWith(taste: Taste, turn: number, roles: readonly string[], tone: Tone): number {
  const liked = turn < OPENING_TURNS ? taste.opening : taste.later;
  const withWho = mean(roles.map((role) => Number(role === liked) - Number(role === taste.disliked)));
  return taste.tone ? 0.6 * withWho + 0.4 * Number(tone === taste.tone) : withWho;
}

/** `mood` is a standard normal number: the part of a rating that is chance. */
export function ratingFor(taste: Taste, satisfaction: number, mood: number): number {
  const felt = RATING.middle + taste.generosity + RATING.swing * satisfaction + RATING.noise * mood;
  return Math.min(5, Math.max(1, Math.round(felt)));
}
