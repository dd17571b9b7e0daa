import { seeded } from '../features/learning/chance.js';
import type { Random } from '../ports/clock.js';
import { placeholderModel, silentPlatform, simulatedClock } from '../simulation/stand-ins.js';
import { type Scenario, type Venue, VISIT_EVERY } from '../simulation/visits.js';
import { takePendingTurns } from '../turn/worker.js';
import { createApp } from './app.js';
import { loadCastRegistry } from './casts.js';
import { readSettings } from './settings.js';

export interface SimulationOptions extends Scenario {
  /** A new or empty folder for the scratch database. */
  folder: string;
  learning: boolean;
  /** A built-in cast's name, or a folder. */
  cast?: string;
  /** The cast's luck, which otherwise follows from the seed. */
  random?: Random;
}

/** The real app on a scratch database. It takes none of the operator's settings, so it can reach no service of theirs. */
export async function openVenue(options: SimulationOptions): Promise<Venue & { close(): Promise<void> }> {
  const { folder, learning, cast, seed, conversations } = options;
  const settings = readSettings({ COTERIE_DATA_DIR: folder, COTERIE_CAST: cast, COTERIE_EMBEDDINGS: 'off' });
  const clock = simulatedClock(Date.now() - conversations * VISIT_EVERY);
  const { core, inbox, learner, close } = await createApp({
    settings,
    registry: await loadCastRegistry(settings),
    platforms: [silentPlatform()],
    model: placeholderModel(),
    monitor: { event() {}, alert() {} },
    policy: { learning, pacing: 'instant', turnsPerMinute: null },
    clock,
    // Not the people's stream, so that the cast's luck is unrelated to theirs.
    random: options.random ?? seeded(~seed),
  });
  await core.store.marks.put({ id: 'simulated', at: clock.now(), expiresAt: null });
  return {
    core,
    inbox,
    learner,
    clock,
    close,
    answer: (channel) => takePendingTurns(core, channel, { waitForBursts: false }),
  };
}
