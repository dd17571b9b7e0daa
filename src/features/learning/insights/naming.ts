import type { Store } from '../../../store/store.js';
import { HABITS } from '../archetypes/habits.js';
import type { Archetype } from '../schemas.js';

/** No list of forbidden words is ever complete, so the model chooses from words that can only mean a way of talking. */
export const NAME_WORDS = {
  adjectives: [
    ...HABITS.map(({ adjective }) => adjective),
    ...'Blunt Bold Breezy Candid Careful Chatty Eager Formal Gentle Practical Quiet Reflective Thorough Warm'.split(
      ' ',
    ),
  ],
  nouns: [
    ...HABITS.map(({ noun }) => noun),
    ...'Analyst Brainstormer Debater Explorer Listener Narrator Planner Realist Seeker Thinker'.split(' '),
  ],
};

/** Learning names a new archetype by rule, and again whenever its signs change. */
export function needsName({ origin, namedByAdmin, name, wordedName }: Archetype): boolean {
  return origin === 'learned' && !namedByAdmin && name !== wordedName;
}

/** Gives an archetype the model's name for it, if that is allowed and free, and no admin has named it meanwhile. */
export async function nameArchetype(
  store: Store,
  { id }: Archetype,
  proposed: string,
  all: readonly Archetype[],
): Promise<void> {
  const [first, second, ...rest] = proposed.trim().toLowerCase().split(/\s+/);
  const adjective = NAME_WORDS.adjectives.find((word) => word.toLowerCase() === first);
  const noun = NAME_WORDS.nouns.find((word) => word.toLowerCase() === second);
  const name = `${adjective} ${noun}`;
  if (!adjective || !noun || rest.length > 0 || all.some((other) => other.id !== id && other.name === name)) return;
  await store.archetypes.update({ id, namedByAdmin: false }, { name, wordedName: name });
}
