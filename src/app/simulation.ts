import { seeded } from '../features/learning/math.js';
import type { Random } from '../ports/clock.js';
import { CONVERSATION_INTERVAL, type Scenario, type Simulation } from '../simulation/conversations.js';
import { placeholderModel, silentPlatform, simulatedClock } from '../simulation/stand-ins.js';
import { takePendingTurns } from '../turn/worker.js';
import { createApp } from './app.js';
import { loadCastRegistry } from './casts.js';
import { readSettings } from './settings.js';

export interface SimulationOptions extends Pick<Scenario, 'seed' | 'conversations'> {
  /** A new or empty folder for the scratch database. */
  folder: string;
  learning: boolean;
  /** A built-in cast's name, or a folder. */
  cast?: string;
  /** The app's random numbers, which otherwise follow from the seed. */
  random?: Random;
}

/** The real app on a scratch database. It takes none of the operator's settings, so it can reach no service of theirs. */
export async function openSimulation(options: SimulationOptions): Promise<Simulation & { close(): Promise<void> }> {
  const { folder, learning, cast, seed, conversations } = options;
  const settings = readSettings({ COTERIE_DATA_DIR: folder, COTERIE_CAST: cast, COTERIE_EMBEDDINGS: 'off' });
  const clock = simulatedClock(Date.now() - conversations * CONVERSATION_INTERVAL);
  const { core, inbox, learner, close } = await createApp({
    settings,
    registry: await loadCastRegistry(settings),
    platforms: [silentPlatform()],
    model: placeholderModel(),
    monitor: { event() {}, alert() {} },
    policy: { learning, pacing: 'instant', turnsPerMinute: null },
    clock,
    // A different seed from the people's, so that the app's choices are independent of theirs.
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
