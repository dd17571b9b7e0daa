import type { Persona } from '../domain/cast.js';
import type { Portrait } from '../domain/conversation.js';
import type { Guidance, Source, Speaker } from '../domain/decision.js';
import type { Insight } from '../domain/knowledge.js';
import type { Signals } from '../domain/signals.js';
import { listed } from '../text/wording.js';
import type { Bid } from './bids.js';
import type { Hearing } from './hear.js';
import type { Situation } from './situation.js';

/** What each step of a decision looks at. */
export interface Reading extends Situation {
  hearing: Hearing;
  signals: Signals;
  /** The person is in distress, or was a moment ago. */
  tender: boolean;
  /** From those who may speak without being asked, best first. */
  bids: Bid[];
  /** Added by learning, where the message concerns the cast. */
  guidance?: Guidance;
  portrait?: Portrait;
  /** Best first. */
  insights?: Insight[];
}

export interface Choice {
  source: Source;
  reason: string;
  speakers: Speaker[];
  reaction?: string;
  needsModel?: boolean;
}

/** Settles who speaks, or leaves it to the next step. */
export type Step = (reading: Reading) => Choice | undefined;

export function silence(source: Source, reason: string): Choice {
  return { source, reason, speakers: [] };
}

/** The first leads; any others add to that. */
export function inOrder(personas: readonly Persona[]): Speaker[] {
  return personas.map(({ id }, place) => ({ persona: id, part: place === 0 ? 'lead' : 'second' }));
}

/** For each role in turn, its highest bidder. */
export function byRole(bids: readonly Bid[], roles: readonly string[]): Persona[] {
  return [...new Set(roles)].flatMap((role) => bids.find(({ persona }) => persona.role === role)?.persona ?? []);
}

export function names(personas: readonly Persona[]): string {
  return listed(personas.map(({ name }) => name));
}
