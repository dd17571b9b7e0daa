import type { Core } from '../../core.js';
import type { Conversation } from '../../domain/conversation.js';
import { ModelError } from '../../domain/errors.js';
import type { Message } from '../../domain/message.js';
import { spaceOf } from '../../domain/place.js';
import type { JobKind } from '../../jobs/kind.js';
import { lastGap, readCurrent } from '../../privacy/reconcile.js';
import { summaryBatches, summaryPrompt } from '../../prompts/summary.js';
import { CHRONOLOGICAL } from '../../records/messages.js';
import { estimateTokens } from '../../text/tokens.js';
import { HISTORY_LIMIT, latestIn } from './history.js';

const QUEUE = 'summaries';
const PAGE = 3 * HISTORY_LIMIT;
/** For one overflow. What is older than they can cover, as when a summary is written anew, is left to recall. */
const MOST_CALLS = 2;
/** How much stays word for word: at most this many messages, and this share of the model's window. */
const VERBATIM = { messages: 10, share: 0.2 };

export async function queueSummary({ store, jobs }: Core, conversation: string): Promise<void> {
  await store.conversations.patch({ id: conversation }, { summaryDue: true });
  // The sweep finds it if the queue is down.
  await jobs.add(QUEUE, conversation).catch(() => undefined);
}

/** The latest turn always stays. */
function firstVerbatimTurn(latest: Message[], tokens: number): number {
  let left = tokens;
  const kept = latest.toReversed().filter(({ text }) => {
    left -= estimateTokens(text);
    return left >= 0;
  });
  return (kept.at(-1) ?? latest.at(-1))?.turn ?? 0;
}

/** The turns that are too old to stay word for word, and that the summary does not cover yet. */
async function readOld(
  { store, model }: Core,
  id: string,
): Promise<{ conversation: Conversation; old: Message[] } | undefined> {
  const conversation = await store.conversations.get(id);
  if (!conversation?.summaryDue || conversation.state !== 'open') return undefined;
  const latest = await latestIn(store, conversation, VERBATIM.messages);
  const turn = { gt: conversation.summaryTurn, lt: firstVerbatimTurn(latest, model.contextTokens * VERBATIM.share) };
  const old = await store.messages.find(
    { conversation: id, turn },
    { orderBy: CHRONOLOGICAL, descending: true, limit: PAGE },
  );
  return { conversation, old: old.reverse() };
}

/** Folds the oldest turns of a conversation into its running summary, a promptful at a time. */
async function summarise(core: Core, id: string): Promise<void> {
  const { store, model, gate } = core;
  const space = spaceOf(id);
  const { value, isCurrent } = await readCurrent(
    core,
    await lastGap(store, space),
    () => readOld(core, id),
    (read) => read?.old ?? [],
  );
  if (!value?.old.every(isCurrent)) return;

  const { revision } = value.conversation;
  let { summary, summaryTurn } = value.conversation;
  for (const batch of summaryBatches(value.old, model).slice(-MOST_CALLS)) {
    const { person, turn: throughTurn } = batch.at(-1) as Message;
    const { text } = await gate.ask({ space, person }, { purpose: 'summary', ...summaryPrompt(summary, batch, model) });
    // Nothing is written back if any of it was edited or erased meanwhile.
    const unchanged = { id, state: 'open', revision, summaryTurn } as const;
    if (!(await store.conversations.patch(unchanged, { summary: text, summaryTurn: throughTurn }))) break;
    [summary, summaryTurn] = [text, throughTurn];
  }
}

export function summaryJobs(core: Core): JobKind {
  const { conversations } = core.store;
  const setDue = async (id: string, summaryDue: boolean): Promise<void> => {
    await conversations.patch({ id }, { summaryDue });
  };
  return {
    queue: QUEUE,
    concurrency: 2,
    async run(id) {
      // If the model fails, prompts go without the oldest turns, and the next one that overflows asks again.
      await summarise(core, id).catch((error) => (error instanceof ModelError ? undefined : Promise.reject(error)));
      await setDue(id, false);
    },
    due: () => conversations.distinct('id', { summaryDue: true }),
    setAside: (id) => setDue(id, false),
    restore: (id) => setDue(id, true),
  };
}
