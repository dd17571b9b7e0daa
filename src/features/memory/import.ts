import type { Core } from '../../core/core.js';
import { CoterieError, messageOf } from '../../domain/errors.js';
import { channelKey, messageKey, type Person, type Place } from '../../domain/place.js';
import { savePlace } from '../../privacy/places.js';
import { vectorsOf } from './embedding.js';
import { eraseNotesFrom } from './erase.js';
import { notesStatedIn, saveDrawn } from './notes/notes.js';
import { Memory, nextStamp } from './schemas.js';
import { scopeOf } from './scopes.js';

export interface Imported {
  id: string;
  author: Person;
  text: string;
  /** Now, unless the same message was imported before. */
  at: number | undefined;
}

/** If the embedder fails they are saved without, and a running bot gives them vectors later. */
async function withVectors(core: Core, memories: Memory[]): Promise<Memory[]> {
  const { embedder } = core;
  if (!embedder) return memories;
  try {
    const vectors = await vectorsOf(core, embedder, memories);
    return memories.map((memory, index) => ({ ...memory, embedder: embedder.id, vector: vectors[index] ?? null }));
  } catch (error) {
    if (!(error instanceof CoterieError)) throw error;
    core.monitor.event('memoryWordsOnly', { cause: messageOf(error) });
    return memories;
  }
}

/**
 * Adds the next messages of a transcript to a channel's memory, and counts those that were new or changed. It passes
 * over people who have opted out, and calls no chat model.
 */
export async function importMessages(core: Core, place: Place, messages: Imported[]): Promise<number> {
  const { store, clock, embedder } = core;
  const { space } = place;
  const channel = channelKey(place);
  const readersVersion = await savePlace(store, place, undefined);
  const optedOut = await store.members.distinct('person', { space, optedOut: true });
  const ids = messages.map(({ id }) => messageKey(channel, id));
  const known = new Map((await store.memories.find({ id: { in: ids } })).map((row) => [row.id, row]));

  const storedAt = clock.now();
  const shared = {
    space,
    channel,
    scope: scopeOf(place),
    readersVersion,
    conversation: null,
    persona: null,
    embedder: '',
    noted: true,
  };
  const differing = new Set<string>();
  const wanted = messages.flatMap(({ id, author, text, at }) => {
    const key = messageKey(channel, id);
    const old = known.get(key);
    const same = old?.text === text && old.authorName === author.name && old.at === (at ?? old.at);
    if (!same) differing.add(key);
    const current = same && (!embedder || old.embedder === embedder.id);
    // What was said in a live conversation is never overwritten.
    if (current || old?.conversation || optedOut.includes(author.id)) return [];
    const said = { id: key, person: author.id, authorName: author.name, text, at: at ?? old?.at ?? storedAt };
    return Memory.parse({ ...shared, ...said, storedAt, order: old?.order ?? nextStamp(), stamp: 0 });
  });
  const memories = (await withVectors(core, wanted)).map((row) => ({ ...row, stamp: nextStamp() }));
  await store.memories.put(...memories);

  const changed = memories.filter(({ id }) => differing.has(id));
  for (const row of changed) if (known.has(row.id)) await eraseNotesFrom(store, row);
  const facts = notesStatedIn(changed, core.casts.original(null)).filter(({ kind }) => kind === 'fact');
  for (const person of new Set(facts.map((note) => note.person))) {
    const notes = facts.filter((note) => note.person === person);
    await saveDrawn(
      core,
      notes,
      changed.filter(({ id }) => notes.some(({ source }) => source === id)),
    );
  }
  return changed.length;
}
