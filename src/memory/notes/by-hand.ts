import type { Core } from '../../core.js';
import { newChannel } from '../../domain/channel.js';
import { UsageError } from '../../domain/errors.js';
import { type Jotting, LONGEST_NOTE, type Note, scopeOf, scopesOpenTo } from '../../domain/memory.js';
import { channelKey, type Place } from '../../domain/place.js';
import { loadMember } from '../../records/spaces.js';
import { eraseMemoryOf } from '../erase.js';
import { newNote, saveNotes } from './notes.js';
import { statedIn } from './patterns.js';

/** Adds a note that a person or a program wrote. It has the scope of the place. */
export async function addNote(
  core: Core,
  { place, person, at }: { place: Place; person: string; at: number },
  { kind, text }: Jotting,
): Promise<void> {
  const { store, clock } = core;
  const { space } = place;
  if (!text.trim() || text.length > LONGEST_NOTE) throw new UsageError(`A note takes 1 to ${LONGEST_NOTE} characters.`);
  if ((await loadMember(store, space, person)).optedOut) {
    throw new UsageError('Nothing is noted about someone who has opted out. The privacy command opts in again.');
  }
  // Retention finds a space by its channels.
  await store.channels.insert(newChannel(place));
  const topic = statedIn({ text, persona: null }).find((stated) => stated.kind === kind)?.topic;
  const origin = { space, channel: channelKey(place), scope: scopeOf(place), conversation: null, source: null };
  await saveNotes(core, [newNote({ kind, text, topic }, { ...origin, person, at, storedAt: clock.now() })]);
}

/** Removes a note, the older ones that it stood in for, and the memory of any message that states them. */
export async function removeNote({ store }: Core, place: Place, { person, kind, persona, topic }: Note): Promise<void> {
  const where = { scope: { in: scopesOpenTo(place) }, person, kind, persona, topic };
  for (const { source } of await store.notes.find(where)) if (source) await eraseMemoryOf(store, source);
  await store.notes.delete(where);
}
