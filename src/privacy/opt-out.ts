import type { Conversation } from '../domain/conversation.js';
import { discardSummary } from '../records/summaries.js';
import type { Store } from '../store/store.js';
import { courseWithout, leaveRoom } from './traces.js';

const LATEST = { orderBy: ['number'], descending: true, limit: 1 } as const;

/** Erases from a conversation what was said by and to the people who opted out. Safe to repeat if it is cut off. */
export async function eraseOptedOut(store: Store, { id, space, channel, course }: Conversation): Promise<void> {
  const optedOut = await store.members.distinct('person', { space, optedOut: true });
  if (optedOut.length === 0) return;
  const authors = await store.messages.distinct('person', { conversation: id });
  const [latest] = await store.turns.find({ channel, conversation: id }, LATEST);
  const tookPart = new Set([...authors, latest?.person, ...course.trails.map(({ person }) => person)]);
  const people = optedOut.filter((person) => tookPart.has(person));
  if (people.length === 0) return;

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
  await store.feedback.delete({ conversation: id, person });
  await discardSummary(store, id);
  await leaveRoom(store, channel, people);
  await store.conversations.patch({ id }, { course: courseWithout(course, people) });
}
