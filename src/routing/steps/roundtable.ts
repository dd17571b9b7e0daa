import type { Speaker } from '../../domain/decision.js';
import { LIMITS } from '../../domain/limits.js';
import { type Choice, names, type Reading } from '../choice.js';

const ROUNDS = 2;

export function roundtable({ said, bids }: Reading): Choice | undefined {
  if (said.request?.kind !== 'roundtable' || bids.length < 2) return undefined;
  const panel = bids.slice(0, LIMITS.speakers).map(({ persona }) => persona);
  const speakers = Array.from({ length: ROUNDS }, () => panel)
    .flat()
    .map(({ id }, place): Speaker => ({ persona: id, part: place === 0 ? 'lead' : 'debate' }));
  return { source: 'command', reason: `A roundtable was called, and ${names(panel)} fit the topic best.`, speakers };
}
