import type { Core } from '../core.js';
import type { Conversation } from '../domain/conversation.js';
import type { Member } from '../domain/space.js';
import { Bond } from '../domain/space.js';
import { eraseMemory } from '../memory/erase.js';
import { eraseExperiences } from '../records/learning.js';
import { changeMember } from '../records/spaces.js';
import { discardSummary } from '../records/summaries.js';
import type { Store } from '../store/store.js';
import { eraseCiting, eraseEchoesOf } from './echoes.js';
import { markErasedUntil } from './tombstones.js';
import { courseWithout, leaveRoom } from './traces.js';

const LATEST = { orderBy: ['number'], descending: true, limit: 1 } as const;

/** Erases from a conversation what was said by and to the people who opted out. Safe to repeat if it is cut off. */
export async function eraseOptedOut(
  { store, clock }: Pick<Core, 'store' | 'clock'>,
  { id, space, channel, course }: Conversation,
): Promise<void> {
  const optedOut = await store.members.distinct('person', { space, optedOut: true });
  if (optedOut.length === 0) return;
  const authors = await store.messages.distinct('person', { conversation: id });
  const [latest] = await store.turns.find({ channel, conversation: id }, LATEST);
  const tookPart = new Set([...authors, latest?.person, ...course.trails.map(({ person }) => person)]);
  const people = optedOut.filter((person) => tookPart.has(person));
  if (people.length === 0) return;

  for (const one of people) {
    const theirs = { space, person: one, channel, conversation: id };
    const [last] = await store.messages.find(
      { ...theirs, persona: null },
      { orderBy: ['storedAt'], descending: true, limit: 1 },
    );
    await markErasedUntil(
      store,
      { within: channel, person: one },
      { space, person: one, channel },
      { until: (last?.at ?? 0) + 1, now: clock.now() },
    );
  }
  await eraseEchoesOf(store, id, people);
  const person = { in: people };
  // A message whose turn is in progress would be filed in the conversation after it had ended.
  if (latest?.after && people.includes(latest.person)) await store.messages.delete({ id: { in: latest.messages } });
  await store.turns.delete({ channel, conversation: { in: [id, null] }, person });
  await store.messages.delete({
    channel,
    conversation: { in: [id, null] },
    person,
    state: { in: ['sending', 'done'] },
  });
  await store.posts.delete({ space, person, channel });
  await store.citations.delete({ conversation: id, person });
  await store.feedback.delete({ conversation: id, person });
  await discardSummary(store, id);
  await leaveRoom(store, channel, people);
  await store.conversations.patch({ id }, { course: courseWithout(course, people) });
  await store.database.scrub();
}

/** Erases at once what is remembered of a person, and what the cast has repeated of it to others. */
export async function optOut(store: Store, whose: Pick<Member, 'space' | 'person'>): Promise<void> {
  const { space, person } = whose;
  await changeMember(store, space, person, { optedOut: true, bond: Bond.parse({}) });
  await eraseMemory(store, whose);
  await eraseExperiences(store, whose);
  for (const id of await store.messages.distinct('conversation', whose))
    if (id) await eraseEchoesOf(store, id, [person]);
  const others = (await store.citations.distinct('person', { space, sourcePerson: person })).filter(
    (id) => id !== person,
  );
  await eraseCiting(store, { space, sourcePerson: person, person: { in: others } });
  await store.database.scrub();
}
