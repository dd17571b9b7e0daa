import type { Experience } from '../../domain/knowledge.js';
import { add } from '../numbers.js';
import type { Features, Weights } from './regression.js';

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
/** Neighbouring turns share some evidence: those that open a conversation, and those that follow. */
const OPENING = { turns: 3, part: 0.55 };
const LEVEL = { archetype: 1.5, category: 0.3, guided: 0.3 };

/** The name of a feature begins with its kind. */
export function spreadsOf({ role, order, tone }: Scales): Weights {
  const spreads: Record<string, number> = { role, order, tone };
  return (feature) => spreads[feature.slice(0, feature.indexOf(' '))] ?? 1;
}

/** The features of these turns, of which the first is turn `from` of the conversation. */
export function effectsOf({ archetype, category }: Audience, turns: readonly Answer[], from = 0): Map<string, number> {
  const shares = new Map<string, number>();
  const features = new Map<string, number>();
  for (const [index, { roles, tone, by }] of turns.entries()) {
    add(shares, `tone ${tone}`);
    // Overriding the bids has a price of its own wherever they choose well.
    if (by === 'playbook') add(shares, 'level guided', LEVEL.guided);
    for (const role of roles) {
      // A rule follows from what the person said, so its speakers would get the credit for their mood.
      add(shares, by === 'rule' ? `role ruled ${role}` : `role ${role}`, 1 / roles.length);
      if (by === 'rule') continue;
      add(shares, `order ${from + index} ${role}`, 1 / roles.length);
      add(shares, `order ${from + index < OPENING.turns ? 'opening' : 'later'} ${role}`, OPENING.part / roles.length);
    }
  }
  for (const [effect, total] of shares) {
    const share = total / turns.length;
    features.set(effect, PART.everyone * share);
    if (archetype) features.set(`${effect} for ${archetype}`, PART.archetype * share);
    if (!effect.startsWith('role')) continue;
    features.set(`${effect} in ${category}`, PART.category * share);
    if (archetype) features.set(`${effect} for ${archetype} in ${category}`, PART.category * share);
  }
  return features;
}

/** With what is owed to nobody who spoke: some people, and some subjects, are simply rated higher. */
export function featuresOf(experience: Audience & Pick<Experience, 'turns' | 'rated'>): Features {
  const { archetype, category, turns, rated } = experience;
  return effectsOf(experience, turns)
    .set(`level for ${archetype}`, LEVEL.archetype)
    .set(`level for ${archetype} ${rated ? 'rated' : 'unrated'}`, LEVEL.archetype / 3)
    .set(`level in ${category}`, LEVEL.category);
}
