import type { Tone } from '../../../domain/cast.js';
import type { Move } from '../../../domain/decision.js';
import type { Turn } from '../../../domain/turn.js';
import type { Archetype, Experience } from '../schemas.js';

export interface AbstractTurn {
  stage: string;
  move: Move;
  roles: string[];
  tone: Tone;
  verdict: Experience['turns'][number]['verdict'];
}

/**
 * How one person's conversation went, made of the cast's ids and of counts. Insights are drawn from this alone, so
 * nothing that anyone said can reach one.
 */
export interface Abstract extends Pick<Experience, 'category' | 'result' | 'rating' | 'messages' | 'meanLength'> {
  archetype: Archetype | undefined;
  /** Their first turns that got a reply. */
  turns: AbstractTurn[];
  wentWell: boolean;
}

/** `turns` are the conversation's, in order. */
export function abstractOf(experience: Experience, turns: readonly Turn[], archetype: Archetype | undefined): Abstract {
  const { person, category, result, rating, messages, meanLength, success, engagement } = experience;
  const answered = turns.filter((turn) => turn.person === person && turn.answered);
  const steps = experience.turns.flatMap(({ roles, tone, verdict }, index) => {
    const decision = answered[index]?.decision;
    return decision && roles.length > 0 ? { stage: decision.stage, move: decision.move, roles, tone, verdict } : [];
  });
  // A tie says nothing either way, and a chat that is merely short and unrated is no mistake. How they took the replies decides.
  const isPlain = success === 1 || (success === 0 && rating !== null);
  const wentWell = isPlain ? success === 1 : engagement >= 0.5;
  return { category, result, rating, messages, meanLength, archetype, turns: steps, wentWell };
}
