import { createInbox } from '../../src/app/inbox.js';
import { openSimulation, type SimulationOptions } from '../../src/app/simulation.js';
import type { Core } from '../../src/core/core.js';
import { replyKeys } from '../../src/domain/turn.js';
import { createLearner } from '../../src/features/learning/jobs.js';
import type { Keyed, Table } from '../../src/ports/database.js';
import { TABLE_NAMES } from '../../src/store/migrations.js';
import type { Store } from '../../src/store/store.js';
import { commit } from '../../src/turn/commit.js';
import { loadContext } from '../../src/turn/context.js';
import { readHistory } from '../../src/turn/history.js';
import { withLease } from '../../src/turn/lease.js';
import { plan, savePlan } from '../../src/turn/plan.js';
import { replyMessage } from '../../src/turn/stream.js';

/** Simulated people repeat themselves, so each message is read once. */
const signalsByText = new Map<string, ReturnType<Core['signals']['read']>>();

function holds(value: any, condition: any): boolean {
  if (typeof condition !== 'object' || condition === null) return (value ?? null) === condition;
  if (condition.in) return condition.in.includes(value ?? null);
  const { gt, gte, lt, lte } = condition;
  return value != null && !(value <= gt) && !(value < gte) && !(value >= lt) && !(value > lte);
}

function tableInMemory(): Table<any> {
  const rows = new Map<string, any>();
  function matching(where: any): any[] {
    const conditions = Object.entries(where);
    const candidates = typeof where.id === 'string' ? [rows.get(where.id)] : [...rows.values()];
    return candidates.filter((row) => row && conditions.every(([field, condition]) => holds(row[field], condition)));
  }
  function change(where: any, changes: object): Keyed[] {
    const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
    return matching(where).map((row) => rows.set(row.id, { ...row, ...given }).get(row.id));
  }
  return {
    get: async (id) => rows.get(id),
    async find(where, { orderBy = [], descending, limit } = {}) {
      const found = matching(where).sort((a, b) => orderBy.reduce((order, field) => order || a[field] - b[field], 0));
      return (descending ? found.reverse() : found).slice(0, limit);
    },
    count: async (where, limit = Number.POSITIVE_INFINITY) => Math.min(limit, matching(where).length),
    distinct: async (field, where) => [...new Set(matching(where).map((row) => row[field]))],
    insert: async (row) => !rows.has(row.id) && Boolean(rows.set(row.id, row)),
    put: async (...all) => void all.map((row) => rows.set(row.id, row)),
    patch: async (where, changes) => change(where, changes)[0],
    update: async (where, changes) => change(where, changes).length,
    async tally(row, amounts) {
      const counts = { ...rows.get(row.id)?.counts };
      for (const [key, amount] of Object.entries(amounts)) counts[key] = (counts[key] ?? 0) + amount;
      rows.set(row.id, { ...row, counts });
    },
    delete: async (where) => matching(where).filter(({ id }) => rows.delete(id)).length,
  };
}

/** The live code plans and finishes the turn. Its replies are saved without being prompted for or posted. */
async function answer(core: Core, channel: string): Promise<void> {
  await withLease(core, { channel }, async (lease) => {
    const context = (await loadContext(core, lease)).context!;
    const planned = await (await plan(context, () => readHistory(context))).settled;
    await savePlan(planned);
    const { turn, cast } = planned;
    const replies = turn.decision.speakers.map((speaker, index) => {
      const persona = cast.personas.find(({ id }) => id === speaker.persona)!;
      return replyMessage(planned, { id: replyKeys(turn)[index]!, index, persona }, { text: '', prepared: true });
    });
    await core.store.messages.put(...replies.map((reply) => ({ ...reply, state: 'done' as const })));
    const outcomes = turn.decision.speakers.map(({ persona }) => ({ persona, result: 'posted' as const }));
    await commit(core, lease, turn, { outcomes, effects: [], cast });
  });
}

/**
 * The simulation at a fraction of the cost: the same intake, routing, commands and learning, with tables in memory and
 * no prompts. test/learning/simulation.test.ts checks that it decides as the whole app does.
 */
export async function openInMemorySimulation(options: SimulationOptions): ReturnType<typeof openSimulation> {
  const whole = await openSimulation(options);
  const tables = Object.fromEntries(TABLE_NAMES.map((name) => [name, tableInMemory()]));
  const store = { ...tables, database: whole.core.store.database } as Store;
  const read: Core['signals']['read'] = (text, cast) =>
    signalsByText.get(text) ?? signalsByText.set(text, whole.core.signals.read(text, cast)).get(text)!;
  const core: Core = {
    ...whole.core,
    store,
    signals: { ...whole.core.signals, read },
    jobs: { ...whole.core.jobs, add: async () => {} },
  };
  const learner = createLearner(core);
  return {
    ...whole,
    core,
    inbox: createInbox(core),
    answer: (channel) => answer(core, channel),
    learner: {
      ...learner,
      // These tables have no indexes, so what has been learned from is cleared away.
      async drawDueInsights() {
        await learner.drawDueInsights();
        const cutoff = { storedAt: { lt: core.clock.now() } };
        await Promise.all([store.messages.delete({}), store.turns.delete({}), store.feedback.delete({})]);
        await store.conversations.delete(cutoff);
      },
    },
  };
}
