import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { z } from 'zod';
import { pick } from '../features/learning/chance.js';
import type { Random } from '../ports/clock.js';
import { packagePath } from '../util/package.js';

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
  /** With the last reply, from -1 to 1. */
  satisfaction: number;
  isLast: boolean;
}

/** One person's side of one conversation. */
export function speaker(book: Phrasebook, voice: string, random: Random): (mood: Mood) => string {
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
