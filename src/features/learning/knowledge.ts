import { LRUCache } from 'lru-cache';
import type { Cast } from '../../domain/cast.js';
import { MINUTE } from '../../domain/time.js';
import type { Store } from '../../store/store.js';
import { oncePer } from '../../util/memo.js';
import { createMatcher, type Matcher } from './archetypes/match.js';
import { knowledgeStamp, listArchetypes, listPlaybooks } from './records.js';
import type { Archetype, Insight, Playbook } from './schemas.js';

/** What a turn needs of all that a space has learned. */
export interface Knowledge {
  archetypes: readonly Archetype[];
  playbooks: readonly Playbook[];
  matcher: Matcher;
  /** The insights that fit each kind of moment, filled in as turns ask. */
  ranked: Map<string, Insight[]>;
}

export function knowledgeOf(cast: Cast, archetypes: readonly Archetype[], playbooks: readonly Playbook[]): Knowledge {
  return { archetypes, playbooks, matcher: createMatcher(archetypes, cast), ranked: new Map() };
}

type Copies = LRUCache<string, { stamp: number; cast: Cast; knowledge: Knowledge }>;
const copiesOf = oncePer((_: Store): Copies => new LRUCache({ max: 200, ttl: 5 * MINUTE }));

/**
 * Reads the stamp at most, unless something has changed. A copy also lapses, in case a writer died before moving the stamp.
 */
export async function loadKnowledge(store: Store, space: string, cast: Cast, knownStamp?: number): Promise<Knowledge> {
  const copies = copiesOf(store);
  const key = `${space}/${cast.id}`;
  const stamp = knownStamp ?? (await knowledgeStamp(store, space));
  const copy = copies.get(key);
  if (copy?.stamp === stamp && copy.cast === cast) return copy.knowledge;

  const rows = await Promise.all([listArchetypes(store, space, cast), listPlaybooks(store, space, cast)]);
  const knowledge = knowledgeOf(cast, ...rows);
  copies.set(key, { stamp, cast, knowledge });
  return knowledge;
}
