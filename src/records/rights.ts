import type { Actor } from '../domain/place.js';
import type { Space } from '../domain/space.js';

export function isAdmin(space: Space, actor: Actor): boolean {
  return (
    actor.managesSpace ||
    space.adminPeople.includes(actor.id) ||
    actor.roles.some((role) => space.adminRoles.includes(role))
  );
}
