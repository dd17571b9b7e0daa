import type { Core } from '../../core.js';
import { ModelError } from '../../domain/errors.js';
import type { Memory } from '../../domain/memory.js';
import { DAY, SECOND } from '../../domain/time.js';
import type { JobKind } from '../../jobs/kind.js';
import { extractionPrompt, readExtraction } from '../../prompts/extraction.js';
import { withinBudget } from '../../records/usage.js';
import { askModel } from '../../turns/ask-model.js';
import { saveDrawn } from './drawn.js';
import { newNote, repeats } from './notes.js';

/** A model call is spent on no fewer of one person's messages than this. What fewer state is noted by patterns. */
const FEWEST = { open: 8, ending: 4 };
const PAGE = 60;
const AT_SHUTDOWN = { conversations: 8, wait: 3 * SECOND };

/** One model call, on what was said by and to one person in one scope. False if there is no point in another now. */
async function extractOnce(core: Core, unread: [Memory, ...Memory[]], signal?: AbortSignal): Promise<boolean> {
  const { store, model } = core;
  const { space, scope, person, conversation, storedAt } = unread[0];
  if (!(await withinBudget(core, space))) return false;
  // Only this channel's notes are shown, so nothing from another can be copied into a note that outlives it.
  const known = await store.notes.find({ scope, person, channel: unread[0].channel, persona: null });
  const inScope = unread.filter((memory) => memory.scope === scope);
  const { messages, maxTokens, read } = extractionPrompt(inScope, known, model);
  const { text } = await askModel(core, { space }, { purpose: 'notes', messages, maxTokens, json: true, signal });

  const origin = { ...unread[0], source: conversation, at: Math.max(...read.map(({ at }) => at)), storedAt };
  const notes = readExtraction(text, read)
    .map((jotting) => ({ ...newNote(jotting, origin), usedAt: core.clock.now() }))
    .filter((note) => !known.some((old) => repeats(old, note)));
  if (!(await saveDrawn(core, notes, read))) return false;
  await store.memories.update({ id: { in: read.map(({ id }) => id) } }, { noted: true });
  return true;
}

/** Has a model read what each person has said in a conversation since it last did. */
async function extract(core: Core, conversation: string, fewest: number, signal?: AbortSignal): Promise<boolean> {
  const { memories } = core.store;
  const waiting = { conversation, noted: false };
  for (const person of core.model.small ? [] : await memories.distinct('person', waiting)) {
    for (;;) {
      const [first, ...rest] = await memories.find({ ...waiting, person }, { orderBy: ['order'], limit: PAGE });
      if (!first || [first, ...rest].filter(({ persona }) => !persona).length < fewest) break;
      if (!(await extractOnce(core, [first, ...rest], signal))) return false;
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
