import { expect, it, vi } from 'vitest';
import type { Table } from '../../src/ports/database.js';
import { queueSummary, summaryJobs } from '../../src/turn/summary.js';
import { actor, DM, GENERAL, type Stage } from '../support/stage.js';

export interface Setting {
  stage: Stage;
  /** All that the database holds, read without going through Coterie. */
  raw(): Promise<string>;
}

const ZOE = 'Zoelle';

/** With what surrounds them, so that a failure shows where they are. */
function tracesIn(raw: string) {
  return [...raw.matchAll(/zoelle|larkfield/gi)].map(({ index }) => raw.slice(Math.max(0, index - 80), index + 40));
}

/** Unlike `stage.run`, it does not wait for the channel's turns. */
export function runNow({ inbox }: Stage, line: string, by: string) {
  return inbox.run({ id: line, place: GENERAL, actor: actor(by), at: Date.now(), invocation: { line } });
}

/** Holds the model's next answer until `release` is called. */
export function holdModel({ model }: Stage, text: string) {
  const { reply } = model;
  let release = () => {};
  const reached = new Promise<void>((arrived) => {
    model.reply = () => {
      model.reply = reply;
      arrived();
      return new Promise((answer) => {
        release = () => answer(text);
      });
    };
  });
  return { reached, release: () => release() };
}

/** The model is set to work before the plan is saved. */
export function untilPlanned({ store }: Stage, turns: number) {
  return expect.poll(() => store.turns.count({})).toBe(turns);
}

export async function beginSummary(stage: Stage, by: string) {
  await stage.say('Kofi, shall I take the Larkfield job?', { by });
  for (let turn = 0; turn < 7; turn++)
    await stage.say(`Ben, what about option ${turn}? ${'It has its good points and its bad ones. '.repeat(10)}`, {
      by: 'Eli',
    });
  const [{ id }] = await stage.store.conversations.find({});
  const held = holdModel(stage, `${by} may join Larkfield.`);
  await queueSummary(stage.core, id);
  const job = summaryJobs(stage.core).run(id);
  await held.reached;
  return () => {
    held.release();
    return job;
  };
}

/** What `forget` must do on either database. */
export function itForgets(set: () => Promise<Setting>) {
  it('leaves no trace of the person, and all of everyone else', async () => {
    const { stage, raw } = await set();
    const { say, send, run, model, chat, inbox, store } = stage;
    await say('Ben, is the Quenby lease fair?', { by: 'Eli' });
    model.reply = () => `Larkfield sounds promising, ${ZOE}.`;
    chat.files.set('file', 'Larkfield offer letter');
    const attachments = [{ name: 'offer.txt', url: 'file', size: 22 }];
    const [reply] = await say('Kofi, shall I take the Larkfield job?', { by: ZOE, attachments });
    await say('I am at Larkfield on Tuesday', { by: ZOE, place: { ...GENERAL, id: 'random' } });
    await say('Larkfield called back', { by: ZOE, place: DM });
    await inbox.react({ place: GENERAL, messageId: reply.id, actor: actor(ZOE), emoji: '👍' });
    await run('rate 5', { by: ZOE });
    await run('stage action joining Larkfield', { by: ZOE, place: { ...GENERAL, id: 'steered' } });
    await store.conversations.update({ channel: 'test:server/general' }, { summary: 'Larkfield came up.' });
    await send('Kofi, and the Larkfield salary?', { by: ZOE });

    expect((await runNow(stage, 'forget', ZOE)).buttons).toMatchObject([{ line: 'forget confirm', danger: true }]);
    expect(tracesIn(await raw())).not.toEqual([]);
    expect((await runNow(stage, 'forget confirm', ZOE)).text).toMatch(/this space only[\s\S]*platform's own copy/);
    expect(tracesIn(await raw())).toEqual([]);
    expect(await raw()).toContain('Quenby');
    expect(await stage.answer()).toEqual([]);
    expect(await store.messages.count({ person: 'eli' })).toBe(2);
  });

  it('drops a reply that is being written', async () => {
    const { stage, raw } = await set();
    await stage.say('Kofi, have you heard of Larkfield?', { by: ZOE });
    const held = holdModel(stage, 'Larkfield sounds promising.');
    const turn = stage.say('Kofi, shall I take the Larkfield job?', { by: ZOE });
    await Promise.all([held.reached, untilPlanned(stage, 2)]);
    await runNow(stage, 'forget confirm', ZOE);
    held.release();
    expect(await turn).toEqual([]);
    expect(tracesIn(await raw())).toEqual([]);
    expect(await stage.say('Kofi, are you there?')).toHaveLength(1);
  });

  it('is not undone by someone else’s turn in progress', async () => {
    const { stage, raw } = await set();
    await stage.say('Kofi, shall I take the Larkfield job?', { by: ZOE });
    const held = holdModel(stage, 'Read the small print.');
    const turn = stage.say('Ben, is the Quenby lease fair?', { by: 'Eli' });
    await Promise.all([held.reached, untilPlanned(stage, 2)]);
    await runNow(stage, 'forget confirm', ZOE);
    held.release();
    expect(await turn).toHaveLength(1);
    expect(tracesIn(await raw())).toEqual([]);
  });

  it.each([
    ['their reply is saved', 'messages', ZOE, 'Kofi, and the Larkfield salary?'],
    ['their silent turn is saved', 'turns', ZOE, '@eli, Larkfield called'],
    ['someone else’s turn is saved', 'turns', 'Eli', 'Ben, is the Quenby lease fair?'],
  ] as const)('is not undone when it lands just before %s', async (_, table, by, text) => {
    const { stage, raw } = await set();
    await stage.say('Kofi, shall I take the Larkfield job?', { by: ZOE });
    await stage.send(text, { by, mentionsPeople: text.startsWith('@') });
    const rows: Table<any> = stage.store[table];
    const forgetFirst = vi.spyOn(rows, 'insert').mockImplementationOnce(async (row) => {
      forgetFirst.mockRestore();
      await expect.poll(Date.now, { interval: 1 }).toBeGreaterThan(row.storedAt);
      await runNow(stage, 'forget confirm', ZOE);
      return rows.insert(row);
    });
    await stage.answer();
    await stage.store.database.scrub();
    expect(tracesIn(await raw())).toEqual([]);
    expect(await stage.say('Kofi, are you there?')).toHaveLength(1);
  });

  it('drops a summary that is being written', async () => {
    const { stage, raw } = await set();
    const finish = await beginSummary(stage, ZOE);
    await runNow(stage, 'forget confirm', ZOE);
    await finish();
    expect(tracesIn(await raw())).toEqual([]);
  });
}
