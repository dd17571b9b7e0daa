import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openVenue } from '../../src/app/simulation.js';
import { LOCAL_SPACE } from '../../src/domain/place.js';
import { DAY } from '../../src/domain/time.js';
import { guide } from '../../src/learning/guide.js';
import { median } from '../../src/learning/numbers.js';
import { read } from '../../src/routing/decide.js';
import { signalsByWords } from '../../src/routing/signals/words.js';
import { visits } from '../../src/simulation/visits.js';
import { WORLDS } from '../../src/simulation/worlds.js';
import { readScene } from '../../src/turns/scene.js';

const TEXT = 'I keep going over the job offer, and I wonder what the next step should be.';
const CALLS = 100;

/** A SQLite store that has learned from ten kinds of people, filled up with copies of their experiences. */
async function timerAt(experiences: number, folder: string) {
  const options = { world: WORLDS.crowd, seed: 1, conversations: 60, learning: true, folder };
  const venue = await openVenue(options);
  const { core, inbox, clock } = venue;
  for await (const _ of visits(venue, options));
  const real = await core.store.experiences.find({ space: LOCAL_SPACE });
  const copies = Array.from({ length: experiences - real.length }, (_, n) => {
    const one = real[n % real.length]!;
    return { ...one, id: `copy-${n}`, conversation: `copy-${n}`, storedAt: one.storedAt - DAY - n };
  });
  await core.store.experiences.put(...copies);

  // The first turn of someone who has been here before, which is the dearest kind.
  const { place } = (await core.store.channels.find({ space: LOCAL_SPACE }))[0]!;
  await inbox.receive({ place, id: 'timed', author: { id: real[0]!.person, name: 'A' }, text: TEXT, at: clock.now() });
  const [channel] = await core.store.channels.find({ space: LOCAL_SPACE });
  const { situation, hearing, member } = (await readScene(core, channel!)).scene!;
  const reading = read(situation, hearing, signalsByWords(TEXT, situation.cast));
  async function time(): Promise<number> {
    const times: number[] = [];
    for (let call = 0; call < CALLS; call++) {
      const start = performance.now();
      await guide(core, { member, messages: 1 }, reading);
      times.push(performance.now() - start);
    }
    return median(times);
  }
  await time();
  return { time, close: venue.close };
}

/** Median milliseconds in each round, taking turns between a store of 1,000 experiences and one of 10,000. */
export async function queryCost(rounds: number): Promise<{ small: number[]; large: number[] }> {
  const folder = mkdtempSync(join(tmpdir(), 'coterie-bench-'));
  const [few, many] = [await timerAt(1000, join(folder, 'small')), await timerAt(10_000, join(folder, 'large'))];
  const result = { small: [] as number[], large: [] as number[] };
  for (let round = 0; round < rounds; round++) {
    result.small.push(await few.time());
    result.large.push(await many.time());
  }
  await Promise.all([few.close(), many.close()]);
  rmSync(folder, { recursive: true, force: true });
  return result;
}
