import { describe, expect, it, vi } from 'vitest';
import { tidy } from '../../src/app/housekeeping.js';
import { MINUTE } from '../../src/domain/time.js';
import { DM, setStage, virtualClock } from '../support/stage.js';
import { holdModel, runNow, untilPlanned } from './forgetting.js';

describe('privacy', () => {
  it('erases an opted-out person’s part when the conversation ends, and keeps no bond', async () => {
    const clock = virtualClock();
    const { run, say, store, core, lastPrompt } = await setStage({ clock });
    await run((await run('privacy')).buttons[0].line);
    await say('Kofi, shall I take the Larkfield job?');
    await say('Ben, is the lease fair?', { by: 'Eli' });
    expect(lastPrompt()).toContain('Larkfield');
    expect((await run('rate 5')).text).toContain('opted out');
    await store.conversations.update({}, { summary: 'Larkfield came up.' });

    clock.time += 31 * MINUTE;
    await tidy(core);
    const tables = [store.messages, store.turns, store.posts, store.conversations, store.channels];
    expect(JSON.stringify(await Promise.all(tables.map((table) => table.find({}))))).not.toMatch(/larkfield|dana/i);
    expect(await store.messages.count({ person: 'eli' })).toBe(2);
    expect(await store.members.find({ person: 'dana' })).toMatchObject([{ bond: { depth: 0 } }]);
  });

  it('erases a message whose conversation ends just before its turn is saved', async () => {
    const stage = await setStage();
    await stage.run('privacy opt-out');
    const { turns, messages } = stage.store;
    const endFirst = vi.spyOn(turns, 'insert').mockImplementationOnce(async (turn) => {
      endFirst.mockRestore();
      await runNow(stage, 'new', 'Dana');
      return turns.insert(turn);
    });
    expect(await stage.say('Kofi, shall I take the Larkfield job?')).toHaveLength(1);
    expect([await messages.count({}), await turns.count({})]).toEqual([0, 0]);
  });

  it('erases a message whose turn is in progress when the conversation ends', async () => {
    const stage = await setStage();
    await stage.run('privacy opt-out');
    const held = holdModel(stage, 'Larkfield sounds promising.');
    const turn = stage.say('Kofi, shall I take the Larkfield job?');
    await Promise.all([held.reached, untilPlanned(stage, 1)]);
    await runNow(stage, 'new', 'Dana');
    held.release();
    await turn;
    expect(await stage.store.messages.count({})).toBe(0);
  });

  it('keeps conversations again after opting in', async () => {
    const { run, say, store } = await setStage();
    for (const line of ['privacy opt-out', 'privacy opt-in']) await run(line);
    await say('Kofi, should I move?');
    await run('new');
    expect(await store.messages.count({})).toBe(2);
  });

  it('downloads one’s own data from the whole space, and nobody else’s', async () => {
    const { run, say } = await setStage();
    await say('Kofi, should I move?');
    await say('Kofi, or stay?', { place: DM });
    await say('Ben, is the Quenby lease fair?', { by: 'Eli' });
    await run('rate 4');
    const [{ name, content }] = (await run('privacy download')).files;
    const { records, ...head } = JSON.parse(content);
    expect([name, head]).toMatchObject([
      'my-data.json',
      { format: 'coterie-personal-data', version: 1, person: 'dana' },
    ]);
    expect(records.map(({ kind }) => kind).join(' ')).toBe(
      'message message message message decision decision rating impression impression',
    );
    expect(content).not.toContain('Quenby');
    expect(JSON.parse((await run('privacy download', { by: 'Stranger' })).files[0].content).records).toEqual([]);
  });
});
