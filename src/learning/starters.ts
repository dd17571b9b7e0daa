import type { Cast } from '../domain/cast.js';
import { Archetype, knowledgeId, Playbook } from '../domain/knowledge.js';

function rowFor(space: string, cast: Cast, key: string): object {
  const scope = { space, cast: cast.id };
  return { id: knowledgeId(scope, key), ...scope, origin: 'starter', createdAt: 0, updatedAt: 0 };
}

export function starterArchetypes(space: string, cast: Cast): Archetype[] {
  return cast.starters.archetypes.map((starter) =>
    Archetype.parse({ ...starter, ...rowFor(space, cast, starter.key) }),
  );
}

export function starterPlaybooks(space: string, cast: Cast): Playbook[] {
  return cast.starters.playbooks.map((starter) =>
    Playbook.parse({ ...starter, ...rowFor(space, cast, starter.key), version: 0 }),
  );
}
