import type { Core } from '../../core.js';
import { ModelError } from '../../domain/errors.js';
import type { Memory, Note } from '../../domain/memory.js';
import { spaceOf } from '../../domain/place.js';
import { DAY, SECOND } from '../../domain/time.js';
import type { JobKind } from '../../jobs/kind.js';
import type { Provenance } from '../../privacy/audience.js';
import type { Stored } from '../../privacy/reconcile.js';
import { lastGap, noteAsStored, readCurrent } from '../../privacy/reconcile.js';
import { extractionPrompt, readExtraction } from '../../prompts/extraction.js';
import type { Store } from '../../store/store.js';
import { saveDrawn } from './drawn.js';
import { newNote, repeats } from './notes.js';

/** A model call is spent on no fewer of one person's messages than this. What fewer state is noted by patterns. */
const FEWEST = { open: 8, ending: 4 };
const PAGE = 60;
const AT_SHUTDOWN = { conversations: 8, wait: 3 * SECOND };

/** What was said by and to one person in one scope, and the notes that a model is shown beside it. */
interface Unread {
  memories: [Memory, ...Memory[]];
  known: Note[];
}

async function readUnread(
  store: Store,
  conversation: string,
  person: string,
  fewest: number,
): Promise<Unread | undefined> {
  const waiting = await store.memories.find(
    { conversation, noted: false, person },
    { orderBy: ['order'], limit: PAGE },
  );
  const [first, ...rest] = waiting;
  if (!first || waiting.filter(({ persona }) => !persona).length < fewest) return undefined;
  const sameReaders = (row: Provenance): boolean =>
    row.scope === first.scope && row.readersVersion === first.readersVersion;
  // Only this channel's notes are shown, so nothing from another can be copied into a note that outlives it.
  const known = await store.notes.find({ scope: first.scope, person, channel: first.channel, persona: null });
  return { memories: [first, ...rest.filter(sameReaders)], known: known.filter(sameReaders) };
}

/** One model call. False if there is no point in another now. */
async function extractOnce(core: Core, { memories, known }: Unread, signal?: AbortSignal): Promise<boolean> {
  const { store, model, gate } = core;
  const { space, person, conversation } = memories[0];
  const { messages, maxTokens, read } = extractionPrompt(memories, known, model);
  const { text } = await gate.ask({ space, person }, { purpose: 'notes', messages, maxTokens, json: true, signal });

  const origin = { ...memories[0], source: conversation, at: Math.max(...read.map(({ at }) => at)) };
  const notes = readExtraction(text, read)
    .map((jotting) => ({ ...newNote(jotting, origin), usedAt: core.clock.now() }))
    .filter((note) => !known.some((old) => repeats(old, note)));
  if (!(await saveDrawn(core, notes, read))) return false;
  await store.memories.update({ id: { in: read.map(({ id }) => id) } }, { noted: true });
  return true;
}

/** Has a model read what each person has said in a conversation since it last did. */
async function extract(core: Core, conversation: string, fewest: number, signal?: AbortSignal): Promise<boolean> {
  const { store } = core;
  const gap = await lastGap(store, spaceOf(conversation));
  const itemsOf = (unread?: Unread): Stored[] =>
    unread ? [...unread.memories, ...unread.known.map(noteAsStored)] : [];
  for (const person of core.model.small
    ? []
    : await store.memories.distinct('person', { conversation, noted: false })) {
    for (;;) {
      const { value, isCurrent } = await readCurrent(
        core,
        gap,
        () => readUnread(store, conversation, person, fewest),
        itemsOf,
      );
      if (!value) break;
      if (!itemsOf(value).every(isCurrent) || !(await extractOnce(core, value, signal))) return false;
    }
  }
  return true;
}

export function noteJobs(core: Core): JobKind {
  const { conversations, memories } = core.store;
  const setDue = async (id: string, notesDue: boolean): Promise<void> => {
    await conversations.patch({ id }, { notesDue });
  };
  return {
    queue: 'notes',
    concurrency: 2,
    async run(id) {
      const conversation = await conversations.get(id);
      if (!conversation?.notesDue) return;
      const { state, revision } = conversation;
      try {
        const complete = await extract(core, id, FEWEST[state === 'open' ? 'open' : 'ending']);
        if (complete && state !== 'open') await memories.update({ conversation: id, noted: false }, { noted: true });
      } catch (error) {
        // The messages can still be recalled, and what they state in so many words is noted already.
        if (!(error instanceof ModelError)) throw error;
      }
      // If it ended or was edited meanwhile, it stays due.
      await conversations.patch({ id, state, revision }, { notesDue: false });
    },
    due: () => conversations.distinct('id', { notesDue: true }),
    setAside: (id) => setDue(id, false),
    restore: (id) => setDue(id, true),
  };
}

/** Notes what it can of the latest conversations in a few seconds. The rest stays in the store for the next run. */
export async function noteBeforeShutdown(core: Core): Promise<void> {
  const waiting = { noted: false, storedAt: { gt: core.clock.now() - DAY } };
  const latest = await core.store.memories
    .find(waiting, { orderBy: ['storedAt'], descending: true, limit: PAGE })
    .catch(() => []);
  const ids = [...new Set(latest.flatMap(({ conversation }) => conversation ?? []))].slice(
    0,
    AT_SHUTDOWN.conversations,
  );
  const signal = AbortSignal.timeout(AT_SHUTDOWN.wait);
  await Promise.allSettled(ids.map((id) => extract(core, id, FEWEST.ending, signal)));
}
