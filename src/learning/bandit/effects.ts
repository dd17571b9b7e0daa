import type { Experience } from '../../domain/knowledge.js';
import { add } from '../numbers.js';
import type { Features } from './regression.js';

/** Whom an effect is asked about. With no archetype it is people at large. */
export interface Audience {
  archetype: string | null;
  category: string;
}

/** How much each thing is expected to matter, in points of a rating, and how much ratings vary by chance. */
export interface Scales {
  role: number;
  order: number;
  tone: number;
  noise: number;
}

export type Answer = Pick<Experience['turns'][number], 'roles' | 'tone' | 'by'>;

/**
 * Each effect is the sum of a part for everyone, a part for the archetype, and small parts for the category. This is
 * how a playbook gains from the conversations of every other.
 */
const PART = { everyone: 0.6, archetype: 1, category: 0.2 };
const LEVEL = { archetype: 1.5, category: 0.3, guided: 0.3 };

/** The features of these turns, of which the first is turn `from` of `of`. */
export function effectsOf(
  { archetype, category }: Audience,
  turns: readonly Answer[],
  scales: Scales,
  { from = 0, of = turns.length } = {},
): Map<string, number> {
  const features = new Map<string, number>();
  const note = (effect: string, size: number): void => {
    add(features, effect, (PART.everyone * size) / of);
    if (archetype) add(features, `${archetype} ${effect}`, (PART.archetype * size) / of);
  };
  for (const [index, { roles, tone, by }] of turns.entries()) {
    note(`tone:${tone}`, scales.tone);
    // Overriding the bids has a price of its own wherever they choose well.
    if (by === 'playbook') note('guided', LEVEL.guided);
    for (const role of roles) {
      const size = scales.role / roles.length;
      // A rule follows from what the person said, so its speakers would get the credit for their mood.
      if (by === 'rule') {
        note(`ruled:${role}`, size);
        continue;
      }
      note(`role:${role}`, size);
      note(`turn:${from + index}:${role}`, scales.order / roles.length);
      add(features, `in:${category} role:${role}`, (PART.category * size) / of);
      if (archetype) add(features, `${archetype} in:${category} role:${role}`, (PART.category * size) / of);
    }
  }
  return features;
}

/** With what is owed to nobody who spoke: some people, and some subjects, are simply rated higher. */
export function featuresOf(audience: Audience, { turns, rated }: Experience, scales: Scales): Features {
  const level = `${audience.archetype} level`;
  return effectsOf(audience, turns, scales)
    .set(level, LEVEL.archetype)
    .set(`${level}:${rated}`, LEVEL.archetype / 3)
    .set(`in:${audience.category}`, LEVEL.category);
}
