import type { Core } from '../core.js';
import { LOCAL_SPACE, personKey } from '../domain/place.js';
import type { Member } from '../domain/space.js';
import { eraseMemory } from '../memory/erase.js';
import { eraseExperiences } from '../records/learning.js';
import { UNANSWERED } from '../records/messages.js';
import { eraseMembers } from '../records/spaces.js';
import { discardSummary } from '../records/summaries.js';
import { rowsOf } from '../store/pages.js';
import type { Store } from '../store/store.js';
import { eraseCiting, eraseEchoesOf } from './echoes.js';
import { markErasedUntil } from './tombstones.js';
import { courseWithout, leaveRoom } from './traces.js';

type Whose = Pick<Member, 'space' | 'person'>;

/** Those that they spoke in, and any that carries context, which a command of theirs may have put there. */
async function conversationsOf(store: Store, whose: Whose): Promise<string[]> {
  const [byMessages, byTurns, open] = await Promise.all([
    store.messages.distinct('conversation', whose),
    store.turns.distinct('conversation', whose),
    store.conversations.find({ space: whose.space, state: 'open' }),
  ]);
  const carrying = open.filter(({ course }) => course.arrival?.carried).map(({ id }) => id);
  return [...new Set([...byMessages, ...byTurns, ...carrying])].filter((id) => id !== null);
}

async function clearConversation({ store, clock }: Core, id: string, person: string): Promise<void> {
  await discardSummary(store, id);
  const conversation = await store.conversations.get(id);
  if (!conversation) return;
  const course = courseWithout(conversation.course, [person]);
  await store.conversations.patch({ id }, { course, steeredAt: clock.now() });
}

async function clearRooms(store: Store, { space, person }: Whose): Promise<void> {
  for await (const { id, room, leaseOwner } of rowsOf(store.channels, { space }, ['seenUntil'])) {
    const wasHere = room.people.some((other) => other.id === person) || room.exchanges.some((e) => e.person === person);
    // A turn in progress may be about to put them there.
    if (wasHere || leaseOwner) await leaveRoom(store, id, [person]);
  }
}

/**
 * Erases all that a space holds of one person, with the replies written to them, and counts those messages. The order
 * matters to a turn in progress, which gives up when its messages are gone, and deletes its replies when its row is.
 */
export async function forgetPerson(core: Core, whose: Whose, until: number): Promise<number> {
  const { store, clock } = core;
  const { space, person } = whose;
  await markErasedUntil(store, { within: space, person }, whose, { until, now: clock.now() });
  const conversations = await conversationsOf(store, whose);
  // Cleared first too: were this cut off once the messages are gone, nothing would lead to these again.
  for (const id of conversations) await clearConversation(core, id, whose.person);

  for (const id of conversations) await eraseEchoesOf(store, id, [person]);
  let erased = await store.messages.delete({ ...whose, state: UNANSWERED });
  await store.turns.delete(whose);
  erased += await store.messages.delete(whose);
  await eraseMemory(store, whose);
  for (const id of conversations) await clearConversation(core, id, whose.person);
  await store.citations.delete(whose);
  await eraseCiting(store, { space, sourcePerson: person });
  await store.posts.delete(whose);
  await store.feedback.delete(whose);
  await eraseExperiences(store, whose);
  // In the web chat, that would sign them out before they had read the answer.
  if (whose.space !== LOCAL_SPACE) await store.passes.delete(whose);
  // An admin's changes to the space's knowledge stay, without their name.
  await store.playbookVersions.update(whose, { person: null, personName: null });
  await store.knowledgeEdits.update(whose, { person: null, personName: null });
  await clearRooms(store, whose);
  await eraseMembers(store, { id: personKey(whose.space, whose.person) });
  await store.database.scrub();
  return erased;
}
