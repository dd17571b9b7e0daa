import { type Choice, inOrder, type Reading } from '../choice.js';

/** Muting and "not you" give way here if they would leave nobody to answer. */
export function crisis({ cast, signals, hearing, bids }: Reading): Choice | undefined {
  if (!signals.crisis) return undefined;
  const willing = bids.map(({ persona }) => persona).filter(({ safe }) => safe);
  const candidates = willing.length > 0 ? willing : cast.personas.filter(({ safe }) => safe);
  const persona =
    candidates.find(({ id }) => hearing.address.addressed.includes(id)) ??
    cast.rules.crisis.flatMap((role) => candidates.filter((candidate) => candidate.role === role))[0] ??
    candidates[0];
  if (!persona) return undefined;
  return {
    source: 'crisis',
    reason: `Someone may be in danger, so ${persona.name} answered calmly, with places to get help.`,
    speakers: inOrder([persona]),
  };
}
