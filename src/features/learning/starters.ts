import type { Cast } from '../../domain/cast.js';
import { Archetype, knowledgeId, Playbook } from './schemas.js';

function rowFor(space: string, cast: Cast, key: string): object {
  const scope = { space, cast: cast.id };
  return { id: knowledgeId(scope, key), ...scope, origin: 'starter', createdAt: 0, updatedAt: 0 };
}

export function starterArchetypes(space: string, cast: Cast): Archetype[] {
  return cast.starters.archetypes.map((starter) =>
    Archetype.parse({ ...starter, cues: [], ...rowFor(space, cast, starter.key) }),
  );
}

export function starterPlaybooks(space: string, cast: Cast): Playbook[] {
  return cast.starters.playbooks.map((starter) =>
    Playbook.parse({ ...starter, ...rowFor(space, cast, starter.key), version: 0 }),
  );
}

/** An admin's, or else the cast's, so that a starter follows its file. */
export function cuesOf(cast: Cast, { key, cues }: Archetype): string[] {
  return cues.length > 0 ? cues : (cast.starters.archetypes.find((starter) => starter.key === key)?.cues ?? []);
}
