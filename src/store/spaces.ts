import type { StoredCard } from '../domain/cast.js';
import type { Actor } from '../domain/place.js';
import { personKey } from '../domain/place.js';
import type { Policy } from '../domain/policy.js';
import type { PersonaEdit } from '../domain/space.js';
import { Member, Relationship, Space } from '../domain/space.js';
import type { Keyed } from '../ports/database.js';
import type { Store, TableName } from './store.js';

export async function loadSpace(store: Store, id: string): Promise<Space> {
  return (await store.spaces.get(id)) ?? Space.parse({ id });
}

/** Applies `change` to the latest settings, and again if another admin got there first. */
export async function reviseSpace(
  store: Store,
  id: string,
  change: (space: Space) => Partial<Space> | Promise<Partial<Space>>,
): Promise<Space> {
  await store.spaces.insert(Space.parse({ id }));
  for (;;) {
    const space = await loadSpace(store, id);
    const { revision } = space;
    const revised = await store.spaces.patch({ id, revision }, { ...(await change(space)), revision: revision + 1 });
    if (revised) return revised;
  }
}

function newMember(space: string, person: string): Member {
  return Member.parse({ id: personKey(space, person), space, person });
}

export async function loadMember(store: Store, space: string, person: string): Promise<Member> {
  return (await store.members.get(personKey(space, person))) ?? newMember(space, person);
}

export async function changeMember(
  store: Store,
  space: string,
  person: string,
  changes: Partial<Member>,
): Promise<void> {
  const member = newMember(space, person);
  if (await store.members.patch({ id: member.id }, changes)) return;
  await store.members.insert(member);
  await store.members.patch({ id: member.id }, changes);
}

/** Erases one member, or all of a space's. Their wish not to be remembered is the one thing to remember. */
export async function eraseMembers(store: Store, which: { id: string } | { space: string }): Promise<void> {
  await store.members.delete({ ...which, optedOut: false });
  await store.members.update(which, { bond: Relationship.parse({}), welcomed: false });
}

/** The space's own choice, within the operator's cap. Null keeps things forever. */
export function retentionOf(
  { maxRetentionDays: cap }: Policy,
  { retentionDays }: Pick<Space, 'retentionDays'>,
): number | null {
  return cap === null ? retentionDays : Math.min(cap, retentionDays ?? cap);
}

export function isAdmin(space: Space, actor: Actor): boolean {
  return (
    actor.managesSpace ||
    space.adminPeople.includes(actor.id) ||
    actor.roles.some((role) => space.adminRoles.includes(role))
  );
}

/** The cards that these edits were imported from. */
export async function loadCards(store: Store, edits: readonly PersonaEdit[]): Promise<StoredCard[]> {
  const ids = edits.flatMap(({ card }) => card ?? []);
  return ids.length === 0 ? [] : store.cards.find({ id: { in: ids } });
}

/** False for an id that is mistyped. A space that was erased stays known, so that erasing can be repeated. */
export async function isKnownSpace({ database, spaces }: Store, space: string): Promise<boolean> {
  const tables: TableName[] = ['channels', 'messages', 'members', 'playbooks', 'archetypes', 'cards'];
  const counts = tables.map((name) =>
    database.table(name, (row) => row as Keyed & { space: string }).count({ space }, 1),
  );
  return (await Promise.all([spaces.count({ id: space }, 1), ...counts])).some((count) => count > 0);
}

/** Hops along an index, so that the cost is per space and not per channel. */
export async function* spacesInUse(store: Store): AsyncGenerator<string> {
  for (let space = ''; ; ) {
    const [channel] = await store.channels.find({ space: { gt: space } }, { orderBy: ['space'], limit: 1 });
    if (!channel) return;
    space = channel.space;
    yield space;
  }
}
