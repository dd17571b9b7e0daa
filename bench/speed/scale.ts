import { createApp } from '../../src/app/app.js';
import { loadCastRegistry } from '../../src/app/casts.js';
import { readSettings, type Settings } from '../../src/app/settings.js';
import { channelKey, type Place } from '../../src/domain/place.js';
import { MINUTE } from '../../src/domain/time.js';
import { addText } from '../../src/features/documents/library.js';
import { createMonitor } from '../../src/infra/monitor/monitor.js';
import { systemClock } from '../../src/ports/clock.js';
import type { Keyed, Table } from '../../src/ports/database.js';
import { TABLE_NAMES } from '../../src/store/migrations.js';
import type { Store } from '../../src/store/store.js';
import { recordingPlatform } from '../../test/fakes/platform.js';
import { type BackendName, scratchFolder, startServers } from '../support/backends.js';
import { type Defer, withCleanup } from '../support/cleanup.js';
import type { Env } from '../support/processes.js';
import { type Figure, interleaved, timed } from './figures.js';
import { FLAT_OUT, PEOPLE, question, startModel } from './talk.js';

interface Size {
  channels: number;
  /** In each channel. Even the fewest fill a prompt, so that every size sends the model as much. */
  turns: number;
  /** Of the cast's documents. */
  pages: number;
}

const BASE: Size = { channels: 30, turns: 30, pages: 100 };
const LARGER: Record<string, Size> = {
  channels: { ...BASE, channels: 10 * BASE.channels },
  history: { ...BASE, turns: 10 * BASE.turns },
  documents: { ...BASE, pages: 10 * BASE.pages },
};
const WARM_UP = 15;
const ROUNDS = 90;

function placeOf(channel: number): Place {
  return { platform: 'test', space: 'test:space', id: `room-${String(channel).padStart(4, '0')}`, kind: 'public' };
}

/** Gives every channel the rows that the first one has. */
async function copyFirstChannel(store: Store, channels: number): Promise<void> {
  const first = placeOf(0).id;
  for (const name of TABLE_NAMES) {
    const table: Table<Keyed> = store[name];
    const rows = JSON.stringify((await table.find({})).filter(({ id }) => id.includes(first)));
    for (let channel = 1; channel < channels; channel++) {
      await table.put(...JSON.parse(rows.replaceAll(first, placeOf(channel).id)));
    }
  }
}

/** Pages of 500 words, each of which shares words with the questions. */
function handbook(pages: number): string {
  const words = (page: number): string[] => Array.from({ length: 480 }, (_, n) => `w${(page * 31 + n * n) % 9000}`);
  return Array.from({ length: pages }, (_, page) => `# Part ${page}\n${question(page)} ${words(page).join(' ')}.`).join(
    '\n\n',
  );
}

/** `turnIn` asks the `n`th question, and runs its turn to the last write. */
async function open(settings: Settings, now: () => number = Date.now) {
  const { platform, posts } = recordingPlatform(now);
  const monitor = createMonitor({ level: 'warn', format: 'plain' });
  const app = await createApp({
    settings,
    registry: await loadCastRegistry(settings),
    platforms: [platform],
    monitor,
    clock: { ...systemClock, now },
  });
  const [turnJob] = app.jobKinds;

  async function turnIn(place: Place, n: number): Promise<void> {
    const [name, before] = [PEOPLE[n % PEOPLE.length]!, posts.length];
    await app.inbox.receive({ place, id: `m${n}`, author: { id: name, name }, text: question(n), at: now() });
    await turnJob!.run(channelKey(place));
    if (posts.length === before) throw new Error('A question went unanswered, so its time would mean nothing.');
  }
  return { core: app.core, turnIn, close: app.close };
}

/** Fills a store to a size, and gives the trial that times one more turn there. */
async function filled({ channels, turns, pages }: Size, env: Env, defer: Defer): Promise<() => Promise<number>> {
  const settings = readSettings({ ...env, ...FLAT_OUT, COTERIE_DATA_DIR: scratchFolder(defer) });
  let asked = 0;
  // History lies in the past: the rate limit would count a store full of turns from the last minute.
  const filling = await open(settings, () => Date.now() - 2 * MINUTE);
  while (asked < turns) await filling.turnIn(placeOf(0), asked++);
  await copyFirstChannel(filling.core.store, channels);
  await addText(
    filling.core,
    { space: placeOf(0).space, cast: 'friends' },
    { name: 'handbook.md', text: handbook(pages) },
  );
  // Opened again, so that what the app keeps in memory takes in the copies too.
  await filling.close();
  const { turnIn, close } = await open(settings);
  defer(close);
  return () => timed(() => turnIn(placeOf((asked * 7) % channels), asked++));
}

/** What a turn costs as the store grows, with a model that answers at once. */
export function scale(backend: BackendName): Promise<Figure[]> {
  return withCleanup(async (defer) => {
    const model = await startModel(0, defer);
    const servers = await startServers(backend, defer);
    const sizes = [BASE, ...Object.values(LARGER)];
    const trials: (() => Promise<number>)[] = [];
    // One at a time: filling SQLite blocks the event loop for longer than another store's lease lasts.
    for (const size of sizes) trials.push(await filled(size, { ...model, ...servers?.freshEnv() }, defer));
    await interleaved(WARM_UP, trials);
    const [baseline, ...values] = await interleaved(ROUNDS, trials);
    return Object.keys(LARGER).map((what, index) => ({
      measure: `A turn at ten times the ${what}: ${backend}`,
      value: values[index]!,
      baseline: baseline!,
      unit: 'ms',
      target: { atMost: 1.3 },
    }));
  });
}
