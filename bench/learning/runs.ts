import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openSimulation, type SimulationOptions } from '../../src/app/simulation.js';
import { LOCAL_SPACE } from '../../src/domain/place.js';
import { best, groupBy } from '../../src/features/learning/math.js';
import { listArchetypes, listPlaybooks } from '../../src/features/learning/records.js';
import type { Random } from '../../src/ports/clock.js';
import {
  type Scenario,
  type SimulatedConversation,
  type Simulation,
  simulateConversations,
} from '../../src/simulation/conversations.js';
import { WORLDS, type WorldName } from '../../src/simulation/people.js';
import type { Store } from '../../src/store/store.js';
import { openInMemorySimulation } from './in-memory.js';

export interface RunPlan extends Omit<Scenario, 'world'> {
  world: WorldName;
  learning: boolean;
  /** The whole app on SQLite, at several times the cost. */
  whole: boolean;
  random?: Random;
}

export interface Run {
  results: (Pick<SimulatedConversation, 'voice' | 'rating' | 'ideal' | 'withinRules'> & {
    matchedByFifth: string | null;
  })[];
  /** Active archetypes that had been found in conversations by the 150th. */
  archetypesAt150: number;
  learnedPlaybooks: number;
  /** Whether any learned playbook was validated or proven at any time. */
  promoted: boolean;
  /** Kinds with an archetype that no other has, whose most used playbook mostly calls on whom they like. */
  kindsServed: number;
  /** All that learning has stored, as JSON, for each conversation analysed. */
  bytesEach: number;
}

function commonest<Item>(items: Item[]): Item | undefined {
  return best(
    groupBy(items, (item) => item),
    ([, group]) => group.length,
  )?.[0];
}

async function bytesEach(store: Store): Promise<number> {
  const { experiences, archetypes, playbooks, playbookVersions, insights, learningDays } = store;
  const tables = [experiences, archetypes, playbooks, playbookVersions, insights, learningDays];
  const rows = await Promise.all(tables.map((table) => table.find({})));
  return Buffer.byteLength(JSON.stringify(rows)) / rows[0]!.length;
}

export async function inScratchSimulation<Result>(
  options: Omit<SimulationOptions, 'folder'>,
  whole: boolean,
  use: (simulation: Simulation) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'coterie-bench-'));
  const simulation = await (whole ? openSimulation : openInMemorySimulation)({ ...options, folder });
  try {
    return await use(simulation);
  } finally {
    await simulation.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

export function run({ whole, ...plan }: RunPlan): Promise<Run> {
  const options = { ...plan, world: WORLDS[plan.world] };
  return inScratchSimulation(options, whole, async (simulation) => {
    const { store, casts } = simulation.core;
    const cast = casts.original(null);
    const seen: (SimulatedConversation & { matchedByFifth: string | null })[] = [];
    let [archetypesAt150, promoted] = [0, false];
    for await (const result of simulateConversations(simulation, options)) {
      seen.push({ ...result, matchedByFifth: result.decisions.slice(0, 5).at(-1)?.guidance?.archetype ?? null });
      const where = { space: LOCAL_SPACE, origin: 'learned', maturity: { in: ['validated', 'proven'] } } as const;
      promoted ||= (await store.playbooks.count(where, 1)) > 0;
      if (seen.length !== 150) continue;
      const archetypes = await listArchetypes(store, LOCAL_SPACE, cast);
      archetypesAt150 = archetypes.filter(({ state, evidence }) => state === 'active' && evidence.conversations).length;
    }

    const learned = (await listPlaybooks(store, LOCAL_SPACE, cast)).filter(({ origin }) => origin === 'learned');
    const kinds = [...groupBy(seen.slice(-200), ({ voice }) => voice).values()].map((theirs) => ({
      preferences: theirs.at(-1)!.preferences,
      archetype: commonest(theirs.map(({ matchedByFifth }) => matchedByFifth)),
    }));
    const served = kinds.filter(({ preferences, archetype }) => {
      if (!archetype || kinds.filter((other) => other.archetype === archetype).length > 1) return false;
      const playbook = best(
        learned.filter((one) => one.archetype === archetype),
        ({ uses }) => uses,
      );
      const leader = commonest(playbook?.steps.flatMap(({ roles }) => roles) ?? []);
      return leader === preferences.opening || leader === preferences.later;
    });
    return {
      results: seen.map(({ decisions, preferences, ...result }) => result),
      archetypesAt150,
      learnedPlaybooks: learned.length,
      promoted: promoted || learned.some(({ maturity }) => maturity !== 'experimental'),
      kindsServed: served.length,
      bytesEach: await bytesEach(store),
    };
  });
}
