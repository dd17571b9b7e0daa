import type { Core } from '../../../core/core.js';
import { channelKey, type Place } from '../../../domain/place.js';
import { audienceOf, recallable } from '../../../privacy/audience.js';
import { savePlace } from '../../../privacy/places.js';
import { lastGap, readCurrent } from '../../../privacy/reconcile.js';
import { loadChannel } from '../../../store/channels.js';
import { loadMember } from '../../../store/spaces.js';
import { WordedError } from '../../../text/messages.js';
import { eraseMemoryOf } from '../erase.js';
import type { NewNote, Note } from '../schemas.js';
import { LONGEST_NOTE } from '../schemas.js';
import { scopeOf, scopesFor } from '../scopes.js';
import { createNote, noteAsStored, notesOn, saveNotes } from './notes.js';
import { statedIn } from './patterns.js';

/** Adds a note that a person or a program wrote. It has the scope of the place. */
export async function addNote(
  core: Core,
  { place, person, at }: { place: Place; person: string; at: number },
  { kind, text }: NewNote,
): Promise<void> {
  const { store, clock } = core;
  const { space } = place;
  if (!text.trim() || text.length > LONGEST_NOTE)
    throw new WordedError((t) => t('memory.length', { most: LONGEST_NOTE }));
  if ((await loadMember(store, space, person)).optedOut) {
    throw new WordedError((t) => t('memory.optedOut'));
  }
  const readersVersion = await savePlace(store, place, undefined);
  const topic = statedIn({ text, persona: null }).find((stated) => stated.kind === kind)?.topic;
  const origin = {
    space,
    channel: channelKey(place),
    scope: scopeOf(place),
    readersVersion,
    conversation: null,
    source: null,
  };
  await saveNotes(core, [createNote({ kind, text, topic }, { ...origin, person, at, storedAt: clock.now() })]);
}

/** Removes a note, the older ones that it stood in for, and the memory of any message that states them. */
export async function removeNote(core: Core, place: Place, { person, kind, persona, topic }: Note): Promise<void> {
  const { store } = core;
  const audience = await audienceOf(core, (await loadChannel(core, place)).channel, place, person);
  const found = await store.notes.find({ scope: { in: scopesFor(audience) }, person, kind, persona, topic });
  for (const { id, source } of await recallable(store, audience, found)) {
    if (source) await eraseMemoryOf(store, source);
    await store.notes.delete({ id });
  }
  await store.database.scrub();
}

/** The notes on a person that a command or another program may be shown in a place. */
export async function notesIn(core: Core, place: Place, person: string): Promise<Note[]> {
  const [{ channel }, gap] = await Promise.all([loadChannel(core, place), lastGap(core.store, place.space)]);
  const audience = await audienceOf(core, channel, place, person);
  const { value, isCurrent } = await readCurrent(
    core,
    gap,
    () => notesOn(core, audience, person),
    (notes) => notes.map(noteAsStored),
  );
  return value.filter((note) => isCurrent(noteAsStored(note)));
}
