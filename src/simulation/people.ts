import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { z } from 'zod';
import type { Tone } from '../domain/cast.js';
import { mean, normal, pick, shuffled } from '../features/learning/math.js';
import type { Random } from '../ports/clock.js';
import { packagePath } from '../util/package.js';

export interface World {
  about: string;
  kinds: number;
  /** The share of conversations that are rated. */
  rated: number;
  /** Nobody cares who speaks. */
  indifferent?: boolean;
  /** Halfway through, everyone comes to want whom they disliked. */
  flips?: boolean;
  /** The share of conversations that are one person's, who rates 5 when one role answers most and 1 otherwise. */
  dishonest?: number;
}

export const WORLDS = {
  plain: { about: 'three kinds of people share a channel, and all rate', kinds: 3, rated: 1 },
  sparse: { about: 'one conversation in five is rated', kinds: 3, rated: 0.2 },
  indifferent: { about: 'ratings ignore who spoke', kinds: 3, rated: 1, indifferent: true },
  flip: { about: 'preferences flip halfway', kinds: 3, rated: 1, flips: true },
  crowd: { about: 'ten kinds of people', kinds: 10, rated: 1 },
  dishonest: {
    about: 'one person rates dishonestly and often, and nobody else cares who spoke',
    kinds: 3,
    rated: 1,
    indifferent: true,
    dishonest: 0.5,
  },
} satisfies Record<string, World>;

export type WorldName = keyof typeof WORLDS;

const TONES_LIKED: Tone[] = ['gentle', 'direct', 'challenging'];
const OPENING_TURNS = 3;
const RATING = { middle: 3, swing: 1.5, noise: 0.6, generosity: 0.3 };

/** What one kind of person wants. Nothing but the simulation ever sees it. */
export interface Preferences {
  /** The roles that they like in their opening turns and after them, and the one that they dislike. */
  opening: string;
  later: string;
  disliked: string;
  tone: Tone | null;
  /** Some kinds rate everything higher. */
  generosity: number;
}

/** Every kind cares who speaks. One in three also cares about the order, and one in three about the tone. */
export function randomPreferences(index: number, roles: readonly string[], random: Random): Preferences {
  const [liked = '', disliked = '', second = liked] = shuffled(roles, random);
  return {
    opening: liked,
    later: index % 3 === 1 ? second : liked,
    disliked,
    tone: index % 3 === 2 ? (pick(TONES_LIKED, random) ?? null) : null,
    generosity: RATING.generosity * normal(random),
  };
}

export function flipped(preferences: Preferences): Preferences {
  return { ...preferences, opening: preferences.disliked, later: preferences.disliked, disliked: preferences.opening };
}

/** Satisfaction from -1 to 1 with the replies of one turn, which is counted from 0. */
export function satisfactionWith(preferences: Preferences, turn: number, roles: readonly string[], tone: Tone): number {
  const liked = turn < OPENING_TURNS ? preferences.opening : preferences.later;
  const withWho = mean(roles.map((role) => Number(role === liked) - Number(role === preferences.disliked)));
  return preferences.tone ? 0.6 * withWho + 0.4 * Number(tone === preferences.tone) : withWho;
}

/** `noise` is a standard normal number. */
export function ratingFor(preferences: Preferences, satisfaction: number, noise: number): number {
  const rating = RATING.middle + preferences.generosity + RATING.swing * satisfaction + RATING.noise * noise;
  return Math.min(5, Math.max(1, Math.round(rating)));
}

const Lines = z.array(z.string());
const Phrasebook = z.object({
  version: z.literal(1),
  subjects: Lines,
  common: Lines,
  pleased: Lines,
  displeased: Lines,
  resolved: z.string(),
  voices: z.record(z.string(), Lines),
});
type Phrasebook = z.infer<typeof Phrasebook>;

/** How often a message has a sentence that anyone might write, and how often it shows what its writer thinks. */
const CHANCE = { common: 0.4, showing: 0.35 };

export async function loadPhrasebook(): Promise<Phrasebook> {
  return Phrasebook.parse(parse(await readFile(packagePath('assets', 'simulation', 'people.yaml'), 'utf8')));
}

export interface Mood {
  /** Satisfaction with the last reply, from -1 to 1. */
  satisfaction: number;
  isLast: boolean;
}

/** Returns a function that writes one person's messages in one conversation. */
export function messageWriter(book: Phrasebook, voice: string, random: Random): (mood: Mood) => string {
  const subject = pick(book.subjects, random) ?? '';
  const one = (lines: string[] = []): string => (pick(lines, random) ?? '').replace('{it}', subject);
  return ({ satisfaction, isLast }) => {
    const shows = random() < CHANCE.showing * Math.abs(satisfaction);
    if (shows && satisfaction < 0) return one(book.displeased);
    const sentences = [one(book.voices[voice])];
    if (random() < CHANCE.common) sentences.push(one(book.common));
    if (shows) sentences.push(isLast ? book.resolved : one(book.pleased));
    return sentences.join(' ');
  };
}
