import type { Core } from '../../core.js';
import { ModelError } from '../../domain/errors.js';
import type { Message } from '../../domain/message.js';
import type { JobKind } from '../../jobs/kind.js';
import { summaryPrompt } from '../../prompts/summary.js';
import { CHRONOLOGICAL } from '../../records/messages.js';
import { estimateTokens } from '../../text/tokens.js';
import { askModel } from '../ask-model.js';
import { HISTORY_LIMIT, latestIn } from './history.js';

const QUEUE = 'summaries';
const PAGE = 3 * HISTORY_LIMIT;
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

/** Folds the oldest turns of a conversation into its running summary, a promptful at a time. */
async function summarise(core: Core, id: string): Promise<void> {
  const { store, model } = core;
  for (;;) {
    const conversation = await store.conversations.get(id);
    if (!conversation?.summaryDue) return;
    const { summary, summaryTurn, revision, space } = conversation;
    const latest = await latestIn(store, conversation, VERBATIM.messages);
    const turn = { gt: summaryTurn, lt: firstVerbatimTurn(latest, model.contextTokens * VERBATIM.share) };
    const old = await store.messages.find({ conversation: id, turn }, { orderBy: CHRONOLOGICAL, limit: PAGE });
    if (old.length === 0 || conversation.state !== 'open') break;

    const { messages, maxTokens, throughTurn } = summaryPrompt(summary, old, model);
    const { text } = await askModel(core, { space }, { purpose: 'summary', messages, maxTokens });
    // Nothing is written back if any of it was edited or erased meanwhile.
    const unchanged = { id, state: 'open', revision, summaryTurn } as const;
    if (!(await store.conversations.patch(unchanged, { summary: text, summaryTurn: throughTurn }))) break;
    // Turns that have grown old meanwhile wait for the next overflow, or a lively chat would cost a call for each.
    if (old.length < PAGE && throughTurn === old.at(-1)?.turn) break;
  }
  await store.conversations.patch({ id }, { summaryDue: false });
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
      try {
        await summarise(core, id);
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        // Prompts go without the oldest turns meanwhile, and the next one that overflows asks again.
        await setDue(id, false);
      }
    },
    due: () => conversations.distinct('id', { summaryDue: true }),
    setAside: (id) => setDue(id, false),
    restore: (id) => setDue(id, true),
  };
}
