import { describe, expect, it } from 'vitest';
import { DM, setStage } from '../support/stage.js';
import { beginSummary, holdModel, runNow } from './forgetting.js';

describe('reset', () => {
  it('keeps the conversation and the talk around it out of later prompts, and tells the channel', async () => {
    const { say, run, chat, store, lastPrompt } = await setStage();
    await say('The Quenby lease is up', { by: 'Eli' });
    const [reply] = await say('Kofi, shall I take the Larkfield job?');
    await run('rate 5');
    await run('stage action joining Larkfield');
    expect((await run('reset', { by: 'Eli' })).text).toContain('took part');
    await run('reset');

    expect(chat.announcements.map(({ text }) => text)).toEqual([expect.stringContaining('Dana reset')]);
    expect(await Promise.all([store.messages, store.turns, store.feedback].map((t) => t.count({})))).toEqual([0, 0, 0]);
    expect(JSON.stringify(await store.conversations.find({}))).not.toMatch(/larkfield|dana/i);
    expect(await say('why?')).toEqual([]);
    expect(await say('Can you say more?', { replyTo: reply.id })).toMatchObject([{ persona: 'kofi' }]);
    expect(lastPrompt()).not.toMatch(/Larkfield|Quenby/);
  });

  it('acts on the last conversation when none is open, and never reaches the one before', async () => {
    const { say, run, store } = await setStage();
    for (const text of ['Kofi, first?', 'Kofi, second?']) {
      await say(text, { place: DM });
      await run('new', { place: DM });
    }
    expect((await run('reset', { place: DM })).text).toContain('which had ended, is erased: 2 messages');
    expect((await run('reset', { place: DM })).text).toContain('no conversation to erase');
    expect((await store.messages.find({ persona: null })).map(({ text }) => text)).toEqual(['Kofi, first?']);
    for (const line of ['export', 'rate 3', 'retry', 'why']) {
      expect((await run(line, { place: DM })).text).toMatch(/^There is no /);
    }
  });

  it('drops a reply that is being written, and does not catch up on it later', async () => {
    const stage = await setStage();
    const held = holdModel(stage, 'Larkfield sounds promising.');
    const turn = stage.say('Kofi, shall I take the Larkfield job?');
    await held.reached;
    const before = Date.now();
    await runNow(stage, 'reset', 'Dana');
    held.release();
    expect(await turn).toEqual([]);
    expect(await stage.store.messages.count({})).toBe(0);
    expect((await stage.store.channels.find({}))[0].seenUntil).toBeGreaterThanOrEqual(before);
  });

  it('drops a summary that is being written', async () => {
    const stage = await setStage();
    const finish = await beginSummary(stage, 'Dana');
    await runNow(stage, 'reset', 'Dana');
    await finish();
    expect(await stage.store.conversations.find({})).toMatchObject([{ state: 'reset', summary: '' }]);
  });
});
