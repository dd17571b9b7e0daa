import { add } from '../numbers.js';
import type { Experience } from '../schemas.js';
import type { Features } from './regression.js';

type Answer = Pick<Experience['turns'][number], 'roles' | 'tone' | 'by'>;

/**
 * What may move a rating. The name of an effect begins with its kind. A role has effects for its share of the turns (in
 * all, on a subject, in a phase, or when a rule chose it), and for having one turn (the first, an early or a late one).
 */
export const KINDS = ['level', 'ruled', 'role', 'subject', 'phase', 'first', 'early', 'late', 'tone'] as const;
export type Kind = (typeof KINDS)[number];

/** Turns before `early` open a conversation, and those from `late` on are not told apart. */
const TURNS = { early: 3, late: 8 };
/** Against the level of an archetype's ratings. */
const LEVEL = { guided: 0.2, rated: 0.3, category: 0.2 };
/** Overriding the bids has a price of its own wherever they choose well. */
export const GUIDED: Features = new Map([['level guided', LEVEL.guided]]);

export function kindOf(effect: string): Kind {
  return effect.slice(0, effect.indexOf(' ')) as Kind;
}

/** What it means for a role to answer one turn, counted from 0, of a conversation of `length` turns. */
export function effectsOfRole(role: string, category: string, turn: number, length: number): Features {
  const effects = new Map([
    [`role ${role}`, 1 / length],
    [`subject ${category} ${role}`, 1 / length],
    [`phase ${turn < TURNS.early ? 'opening' : 'later'} ${role}`, 1 / length],
  ]);
  const place = turn === 0 ? 'first' : turn < TURNS.early ? 'early' : 'late';
  return turn < TURNS.late ? effects.set(`${place} ${turn} ${role}`, 1) : effects;
}

export function effectsOf(category: string, turns: readonly Answer[]): Map<string, number> {
  const effects = new Map<string, number>();
  for (const [turn, { roles, tone, by }] of turns.entries()) {
    add(effects, `tone ${tone}`, 1 / turns.length);
    if (by === 'playbook') add(effects, 'level guided', LEVEL.guided / turns.length);
    for (const role of roles) {
      // A rule follows from what the person said, so its speakers would get the credit for their mood.
      const own = by === 'rule' ? [[`ruled ${role}`, 1 / turns.length] as const] : undefined;
      for (const [effect, amount] of own ?? effectsOfRole(role, category, turn, turns.length)) {
        add(effects, effect, amount / roles.length);
      }
    }
  }
  return effects;
}

/** With what is owed to nobody who spoke: some people, and some subjects, are simply rated higher. */
export function featuresOf({ category, turns, rated }: Pick<Experience, 'category' | 'turns' | 'rated'>): Features {
  return effectsOf(category, turns)
    .set('level always', 1)
    .set(rated ? 'level rated' : 'level unrated', LEVEL.rated)
    .set(`level in ${category}`, LEVEL.category);
}
