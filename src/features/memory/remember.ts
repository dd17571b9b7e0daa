import type { Core } from '../../core/core.js';
import type { FinishedTurn } from '../../core/feature.js';
import type { Cast } from '../../domain/cast.js';
import type { Message } from '../../domain/message.js';
import type { Place } from '../../domain/place.js';
import type { Turn } from '../../domain/turn.js';
import { replyKeys, turnKey } from '../../domain/turn.js';
import { loadChannel } from '../../store/channels.js';
import { loadMember, loadSpace } from '../../store/spaces.js';
import { contentOf } from '../../text/format.js';
import { gistOf } from './embedding.js';
import { eraseMemoryOf, eraseNotesFrom } from './erase.js';
import { createNote, notesStatedIn, saveDrawn } from './notes/notes.js';
import { Memory, nextStamp, personaKey } from './schemas.js';
import { scopeOf } from './scopes.js';
import { packVector } from './search/vectors.js';

/** A model reads a conversation for notes once in this many turns, and when it ends. */
const NOTES_EVERY = 10;

/** A reply gets no vector: it is found by its words, and by the meaning of the message that it answers. */
function memoryOf({ embedder, model }: Core, message: Message, place: Place, cast: Cast): Memory {
  const text = contentOf(message);
  const vector = message.persona ? undefined : embedder?.peek(gistOf(text, cast));
  return Memory.parse({
    ...message,
    text,
    scope: scopeOf(place),
    persona: message.persona && personaKey(cast.id, message.persona),
    order: message.arrival,
    stamp: nextStamp(),
    embedder: vector ? embedder?.id : message.persona ? null : '',
    vector: vector && packVector(vector),
    noted: model.small || cast.kind === 'fiction',
  });
}

/** Takes back or corrects what was erased or edited while it was being written. True if nothing was. */
async function confirm(core: Core, turn: Turn, memories: Memory[], ids: string[]): Promise<boolean> {
  const { store } = core;
  const [messages, { optedOut }] = await Promise.all([
    store.messages.find({ id: { in: ids } }),
    loadMember(store, turn.space, turn.person),
  ]);
  let unchanged = true;
  for (const { id, text } of memories) {
    const message = optedOut ? undefined : messages.find((candidate) => candidate.id === id);
    if (message && contentOf(message) === text) continue;
    unchanged = false;
    await (message ? reviseMemory(core, message) : eraseMemoryOf(store, id));
  }
  return unchanged;
}

/** Makes a turn recallable at once. Nothing is kept of ambient talk, a crisis, or someone who has opted out. */
export async function remember(core: Core, { turn, place, effects, ...finished }: FinishedTurn): Promise<void> {
  const { store } = core;
  const ids = [...turn.messages, ...replyKeys(turn)];
  const { conversation, space, person } = turn;
  if (!conversation || turn.decision.signals.crisis) return;
  const [messages, { optedOut }] = await Promise.all([
    store.messages.find({ id: { in: ids }, state: 'done' }, { orderBy: ['arrival'] }),
    loadMember(store, space, person),
  ]);
  const cast =
    finished.cast ??
    (await core.casts.of(await loadSpace(core.store, place.space), (await loadChannel(core, place)).castName));
  // A reply has the readers of the earliest message that it answers.
  const readersVersion = Math.min(
    ...messages.filter(({ persona }) => !persona).map((message) => message.readersVersion),
  );
  if (readersVersion === Infinity) return;
  const memories = messages.map((message) => memoryOf(core, { ...message, readersVersion }, place, cast));
  const last = memories.at(-1);
  if (optedOut || !last) return;
  await store.memories.put(...memories);
  if (!(await confirm(core, turn, memories, ids))) return;

  const fromTools = effects
    .filter((effect) => effect.type === 'note')
    .map((note) => createNote(note, { ...last, source: conversation }));
  const notes = [...notesStatedIn(memories, cast), ...fromTools];
  if (notes.length > 0) await saveDrawn(core, notes, memories);
  if (turn.number % NOTES_EVERY === 0 && !last.noted)
    await store.conversations.patch({ id: conversation }, { notesDue: true });
}

/** Follows an edit. */
export async function reviseMemory(core: Core, message: Message): Promise<void> {
  const changes = { text: contentOf(message), stamp: nextStamp(), embedder: '', vector: null, outdated: false };
  const memory = await core.store.memories.patch({ id: message.id }, changes);
  if (!memory) return;
  await eraseNotesFrom(core.store, memory);
  const turn = await core.store.turns.get(turnKey(message.channel, message.turn));
  const cast = await core.casts.of(await loadSpace(core.store, message.space), turn?.cast ?? null);
  await saveDrawn(core, notesStatedIn([memory], cast), [memory]);
}
