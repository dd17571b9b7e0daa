import type { Core } from '../core.js';
import type { Cast } from '../domain/cast.js';
import { channelKey, type Place } from '../domain/place.js';
import { eraseMemory } from '../memory/erase.js';
import { lastConversation } from '../records/conversations.js';
import { eraseExperiences } from '../records/learning.js';
import { UNANSWERED } from '../records/messages.js';
import { discardSummary } from '../records/summaries.js';
import { firstCourse } from '../routing/stages.js';
import { eraseCiting } from './echoes.js';
import { markErasedUntil } from './tombstones.js';
import { reviseRoom } from './traces.js';

/**
 * Erases a channel's latest conversation, and the talk around it. The order matters to a turn in progress, which gives
 * up when its messages are gone, and deletes its own replies when its row is gone.
 */
export async function resetChannel({ store, clock }: Core, place: Place, cast: Cast, at: number): Promise<void> {
  const channel = channelKey(place);
  await markErasedUntil(store, { within: channel }, { space: place.space, channel }, { until: at, now: clock.now() });
  await store.messages.delete({ channel, state: UNANSWERED });
  const last = await lastConversation(store, channel);
  const conversations = last ? [last.id, null] : [null];
  for (const conversation of conversations) await store.turns.delete({ channel, conversation });
  for (const conversation of conversations) await store.messages.delete({ channel, conversation });

  if (last) {
    await eraseMemory(store, { conversation: last.id });
    await store.citations.delete({ conversation: last.id });
    await eraseCiting(store, { sourceConversation: last.id });
    await discardSummary(store, last.id);
    // The empty row stays, so that the next reset or export does not reach an older conversation.
    await store.conversations.patch(
      { id: last.id },
      { state: 'reset', course: firstCourse(cast), steeredAt: clock.now(), summaryDue: false, exported: false },
    );
    await store.feedback.delete({ conversation: last.id });
    await eraseExperiences(store, { space: last.space, conversation: last.id });
  }
  await reviseRoom(store, channel, (room) => ({ ...room, recentAuthors: [], recentSpeakers: [], exchanges: [] }));
  // Spares catching up from fetching it all again. `at` is by the platform's clock, as they are.
  await store.channels.patch({ id: channel, seenUntil: { lt: at } }, { seenUntil: at });
  await store.database.scrub();
}
