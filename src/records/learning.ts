import { randomUUID } from 'node:crypto';
import type { Scope } from '../domain/knowledge.js';
import type { Store } from '../store/store.js';

/** Call when feedback on a conversation changes. One that is still open is analysed when it ends. */
export async function requestStudy(store: Store, conversation: string): Promise<void> {
  await store.conversations.update({ id: conversation, state: 'ended' }, { learningDue: randomUUID() });
}

/** Call when a space's experiences change. */
export async function requestReview(store: Store, { space, cast }: Scope): Promise<void> {
  await store.reviews.put({ id: `${space}/${cast}`, space, cast, due: randomUUID() });
}

/** Erases experiences, and has what was learned from them worked out again without them. */
export async function eraseExperiences(
  store: Store,
  where: { space: string } & ({ person: string } | { conversation: string }),
): Promise<void> {
  const casts = await store.experiences.distinct('cast', where);
  await store.experiences.delete(where);
  for (const cast of casts) await requestReview(store, { space: where.space, cast });
}
