import type { Policy } from '../core.js';
import { personKey } from '../domain/place.js';
import { Bond, Member, Space } from '../domain/space.js';
import type { Store } from '../store/store.js';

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
  await store.members.update(which, { bond: Bond.parse({}), welcomed: false });
}

/** The space's own choice, within the operator's cap. Null keeps things forever. */
export function retentionOf(
  { maxRetentionDays: cap }: Policy,
  { retentionDays }: Pick<Space, 'retentionDays'>,
): number | null {
  return cap === null ? retentionDays : Math.min(cap, retentionDays ?? cap);
}
