import { createApp } from '../../src/app/app.js';
import { shelfOf } from '../../src/app/casts.js';
import { readSettings } from '../../src/app/settings.js';
import { channelKey, type Place } from '../../src/domain/place.js';
import { createMonitor } from '../../src/infra/monitor/monitor.js';
import type { Keyed, Table } from '../../src/ports/database.js';
import { type Store, TABLE_NAMES } from '../../src/store/store.js';
import { recordingPlatform } from '../../test/fakes/platform.js';
import { BACKENDS, type BackendName, scratchFolder, startServers } from '../support/backends.js';
import { type Defer, withCleanup } from '../support/cleanup.js';
import type { Env } from '../support/processes.js';
import { type Figure, interleaved, timed } from './figures.js';
import { FLAT_OUT, PEOPLE, question, startModel } from './talk.js';

interface Size {
  channels: number;
  /** In each channel. Even the fewest fill a prompt, so that every size sends the model as much. */
  turns: number;
}

const BASE: Size = { channels: 30, turns: 30 };
const LARGER: Record<string, Size> = {
  channels: { ...BASE, channels: 10 * BASE.channels },
  history: { ...BASE, turns: 10 * BASE.turns },
};
const WARM_UP = 30;
const ROUNDS = 150;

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

/** Fills a store to a size. The function that it returns times one more turn there, from the message to the last write. */
async function filled({ channels, turns }: Size, env: Env, defer: Defer): Promise<() => Promise<number>> {
  const settings = readSettings({ ...env, ...FLAT_OUT, COTERIE_DATA_DIR: scratchFolder(defer) });
  const { platform, posts } = recordingPlatform(Date.now);
  const monitor = createMonitor({ level: 'warn', format: 'plain' });
  const app = await createApp({ settings, shelf: await shelfOf(settings), platforms: [platform], monitor });
  defer(app.close);
  const [turnJob] = app.jobKinds;
  let asked = 0;

  async function turnIn(place: Place): Promise<void> {
    const [n, before] = [asked++, posts.length];
    const name = PEOPLE[n % PEOPLE.length]!;
    await app.inbox.receive({ place, id: `m${n}`, author: { id: name, name }, text: question(n), at: Date.now() });
    await turnJob!.run(channelKey(place));
    if (posts.length === before) throw new Error('A question went unanswered, so its time would mean nothing.');
  }

  for (let turn = 0; turn < turns; turn++) await turnIn(placeOf(0));
  await copyFirstChannel(app.core.store, channels);
  return () => timed(() => turnIn(placeOf((asked * 7) % channels)));
}

function scaleOn(backend: BackendName): Promise<Figure[]> {
  return withCleanup(async (defer) => {
    const model = await startModel(0, defer);
    const servers = await startServers(backend, defer);
    const sizes = [BASE, ...Object.values(LARGER)];
    const trials = await Promise.all(sizes.map((size) => filled(size, { ...model, ...servers?.freshEnv() }, defer)));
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

/** What a turn costs as the store grows, with a model that answers at once. */
export async function scale(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const backend of BACKENDS) figures.push(...(await scaleOn(backend)));
  return figures;
}
