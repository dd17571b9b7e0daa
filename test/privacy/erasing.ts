import { expect, it, vi } from 'vitest';
import { HOUR } from '../../src/domain/time.js';
import { eraseSpace } from '../../src/privacy/eraser.js';
import { TABLE_NAMES } from '../../src/store/migrations.js';
import type { Store } from '../../src/store/store.js';
import { RELEASES, restoreRelease } from '../releases/opening.js';
import { asIlse, BEGAN_AT, LOUNGE } from '../releases/world.js';
import { setUpCli } from '../support/cli.js';
import { promptText, setStage, virtualClock } from '../support/stage.js';

/** Ids, counts and times only. */
const BOOKKEEPING = ['erasures', 'tallies', 'marks', 'failures'];

async function rowsIn(store: Store) {
  const tables = TABLE_NAMES.filter((table) => !BOOKKEEPING.includes(table));
  const rows = tables.map(async (table) =>
    (await store[table].find({})).map((row: any) => ({ table, ...row, space: row.space ?? row.id })),
  );
  return (await Promise.all(rows)).flat();
}

export function itErasesASpace(freshEnv: () => Record<string, string>) {
  /** A release's backup has rows in every table, so a table that erasing overlooks shows here. */
  async function filled() {
    const env = freshEnv();
    await restoreRelease(RELEASES.at(-1)!, env);
    const stage = await setStage({ env, clock: virtualClock(BEGAN_AT + HOUR) });
    const cli = await setUpCli();
    return { ...stage, erase: (...args: string[]) => cli.run(['erase', ...args], [], env) };
  }

  it('changes nothing without --yes, or for a mistyped space', async () => {
    const { store, erase } = await filled();
    const before = await rowsIn(store);
    const messages = await store.messages.count({ space: LOUNGE.space });
    expect(await erase(LOUNGE.space)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(`${messages} messages.*add --yes`),
    });
    expect(await erase('test:harbor', '--yes')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('holds nothing of "test:harbor"'),
    });
    expect(await rowsIn(store)).toEqual(before);
  });

  it('leaves default settings, and other spaces as they were, and a running bot starts afresh', async () => {
    const { app, store, erase, say, model } = await filled();
    const elsewhere = { ...LOUNGE, space: `${LOUNGE.space}2` };
    await say('Kofi, should I move?', { place: elsewhere });
    expect((await asIlse(app, 'cast')).text).toContain('Wren Adair');
    const others = (await rowsIn(store)).filter(({ space }) => space !== LOUNGE.space);

    for (const _ of ['once', 'again']) expect(await erase(LOUNGE.space, '--yes')).toMatchObject({ status: 0 });
    const left = await rowsIn(store);
    expect(left.filter(({ space }) => space !== LOUNGE.space)).toEqual(others);
    expect(left.filter(({ space }) => space === LOUNGE.space)).toMatchObject([
      { table: 'spaces', retentionDays: 90, personas: [], ignored: [], adminPeople: [], adminRoles: [] },
    ]);

    expect((await asIlse(app, 'cast')).text).not.toContain('Wren Adair');
    expect(await say('Lena, how many nets was I to mend?', { place: LOUNGE, by: 'Ilse' })).toHaveLength(1);
    expect(model.requests.map(promptText).join()).not.toMatch(/forty/i);
  });

  it('leaves nothing of a turn that is taken meanwhile', async () => {
    const { core, store, say } = await filled();
    vi.spyOn(store.tallies, 'delete').mockImplementationOnce(async () => {
      expect(await say('Kofi, should I move?', { place: LOUNGE })).toHaveLength(1);
      return 0;
    });
    await eraseSpace(core, LOUNGE.space);
    expect((await rowsIn(store)).filter(({ space }) => space === LOUNGE.space)).toMatchObject([{ table: 'spaces' }]);
  });

  it('keeps an opt-out', async () => {
    const { store, erase } = await filled();
    expect(await erase('test:ferry', '--yes')).toMatchObject({ status: 0 });
    expect(await store.members.find({ space: 'test:ferry' })).toMatchObject([{ person: 'ilse', optedOut: true }]);
  });
}
