import type { Feature } from '../../core/feature.js';
import type { Member } from '../../domain/space.js';
import { rowsOf } from '../../store/pages.js';
import type { Store } from '../../store/store.js';
import { isoTime } from '../../text/dates.js';
import { embeddingJobs } from './embedding.js';
import { eraseMemory, eraseMemoryOf, expireMemory } from './erase.js';
import { noteBeforeShutdown, noteJobs } from './notes/extraction.js';
import { memoryPrompt } from './prompt.js';
import { remember, reviseMemory } from './remember.js';
import { TABLES } from './schemas.js';

async function* personalData(store: Store, whose: Pick<Member, 'space' | 'person'>): AsyncGenerator<object> {
  for await (const { at, channel, authorName: author, text, conversation } of rowsOf(store.memories, whose, [
    'storedAt',
  ])) {
    // The others are copies of messages, which the export has already.
    if (!conversation) yield { kind: 'memory', at: isoTime(at), channel, author, text };
  }
  for await (const { at, channel, kind, persona, text } of rowsOf(store.notes, whose, ['storedAt'])) {
    yield { kind: 'note', at: isoTime(at), channel, type: kind, persona, text };
  }
}

/** The cast recalls earlier messages, and keeps short notes on each person. */
export const memory: Feature = {
  tables: TABLES,
  prompt: memoryPrompt,
  afterTurn: remember,
  erase: ({ store }, { where }) => eraseMemory(store, where),
  eraseMessage: ({ store }, { id }) => eraseMemoryOf(store, id),
  messageEdited: reviseMemory,
  personalData,
  jobs: (core) => [noteJobs(core), ...(core.embedder ? [embeddingJobs(core, core.embedder)] : [])],
  hourly: ({ store, clock }) => expireMemory(store, clock.now()),
  beforeShutdown: noteBeforeShutdown,
};
