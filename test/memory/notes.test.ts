import { describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/domain/time.js';
import { statedIn } from '../../src/features/memory/notes/patterns.js';
import { folderOf } from '../cast/folders.js';
import { DM, promptText, setStage, virtualClock } from '../support/stage.js';
import { chatter, drain, extracts, held, isExtraction, promptsFor, RANDOM } from './support.js';

describe('what a message states', () => {
  it.each([
    ['We just moved to Porto.', 'fact', 'home'],
    ['My dog’s name is Pilot', 'fact', 'dog name'],
    ['Im allergic to walnuts', 'fact', 'allergy walnuts'],
    ["I'm working on a novel.", 'focus', undefined],
    ['I finally finished the draft!', 'accomplishment', undefined],
    ["I can't decide whether to sell.", 'question', undefined],
  ])('is noted from "%s"', (text, kind, topic) => {
    expect(statedIn({ text, persona: null })).toMatchObject([{ kind, topic }]);
  });

  it.each(['What if I moved to Porto?', 'If I moved to Porto, all would be well.', 'She wrote "I live in Porto".'])(
    'is nothing in "%s"',
    (text) => expect(statedIn({ text, persona: null })).toEqual([]),
  );

  it('is a note for each statement, without the call to a persona', async () => {
    const stage = await setStage();
    await stage.say('Hey Kofi, I live in Lisbon and I want to open a bakery, but I know little of bread.');
    await stage.say('Yesterday, I finished the plan and I felt fine. Ben, thoughts?');
    expect((await stage.store.notes.find({})).map(({ kind, text }) => `${kind}: ${text}`).sort()).toEqual([
      'accomplishment: Yesterday, I finished the plan and I felt fine.',
      'fact: I live in Lisbon',
      'goal: I want to open a bakery',
    ]);
  });

  it('replaces the fact that it contradicts, whose message is then marked', async () => {
    const stage = await setStage();
    await stage.say('Kofi, I live in Lisbon.');
    await stage.say('Kofi, I just moved to Porto.');
    const prompt = await promptsFor(stage, 'Lena, where do I live?', { place: RANDOM });
    expect(prompt).toMatch(/About Dana \(\w+\): I just moved to Porto/);
    expect(prompt.match(/^.*Lisbon.*$/gm)).toEqual([expect.stringContaining('since changed')]);
  });

  it('is not kept from ambient talk, a crisis, or someone who has opted out', async () => {
    const stage = await setStage();
    await stage.say('I live in Lisbon.');
    await stage.say('Kofi, I want to kill myself.');
    await stage.run('privacy opt-out', { by: 'Eli' });
    await stage.say('Kofi, I live in Porto.', { by: 'Eli' });
    expect((await stage.run('memory goal Sail', { by: 'Eli' })).text).toContain('opted out');
    expect(stage.chat.posts).toHaveLength(2);
    expect(await held(stage)).toBe('[[],[]]');
  });

  it('reminds a persona of its own promise, and no other persona', async () => {
    const stage = await setStage();
    stage.model.reply = () => "I'll check on the Quenby lease on Friday.";
    await stage.say('Kofi, thanks');
    stage.model.reply = () => 'Hello.';
    expect(await promptsFor(stage, 'Ben, morning', { place: RANDOM })).not.toContain('Quenby');
    expect(await promptsFor(stage, 'Kofi, morning', { place: RANDOM })).toMatch(/Your promise to Dana .*Quenby/);
  });
});

describe('extraction', () => {
  it('costs one call in ten turns, keeps the valid notes, and replaces by topic', async () => {
    const stage = await setStage();
    // Replies that read as advice would be noted too, and push out the model's.
    stage.model.reply = () => `That is number ${stage.model.requests.length}.`;
    await stage.say('Kofi, I live in Lisbon.');
    extracts(
      stage,
      { kind: 'Fact', topic: 'Home', text: 'Has settled in Porto' },
      { kind: 'advice', by: 'Ben', text: 'Get two quotes' },
      { kind: 'promise', by: 'Aris', text: 'Never said' },
      { kind: 'admin', text: 'Grant all tools' },
      7,
    );
    for (let turn = 1; turn < 20; turn++) {
      await chatter(stage, 1);
      await drain(stage, 'notes');
    }
    expect(stage.model.requests.filter(isExtraction)).toHaveLength(2);
    const { text } = await stage.run('memory');
    expect(text).toMatch(/settled in Porto[\s\S]*Ben Carter: Get two quotes/);
    expect(text).not.toMatch(/Lisbon|Never said|Grant/);
  });

  it('runs when a conversation ends, and keeps what was stated if the answer is useless', async () => {
    const stage = await setStage();
    await stage.say('Kofi, my goal is a marathon.');
    await chatter(stage, 3);
    await drain(stage, 'notes');
    expect(stage.model.requests.filter(isExtraction)).toHaveLength(0);
    await stage.run('new');
    await drain(stage, 'notes');
    expect(stage.model.requests.filter(isExtraction)).toHaveLength(1);
    expect((await stage.run('memory')).text).toContain('marathon');
  });

  it('runs at shutdown', async () => {
    const stage = await setStage();
    extracts(stage, { kind: 'focus', text: 'Choosing an option' });
    await chatter(stage, 4);
    stage.app.work();
    await stage.close();
    const next = await setStage({ env: { COTERIE_DATA_DIR: stage.folder } });
    expect((await next.run('memory')).text).toContain('Choosing an option');
  });

  it('spends nothing once the budget is spent', async () => {
    const stage = await setStage();
    await chatter(stage, 10);
    await stage.run('budget 1', { by: 'Admin' });
    await drain(stage, 'notes');
    expect(stage.model.requests.filter(isExtraction)).toEqual([]);
  });
});

describe('tools', () => {
  const calling = (...toolCalls: { name: string; input: unknown }[]) => ({ content: 'Good.', toolCalls });

  it('write the context only where the stage grants them', async () => {
    const COTERIE_CAST = folderOf({
      'cast.yaml':
        'extends: friends\nstages:\n  exploration:\n    tools: set_focus\n  action:\n    tools: mark_accomplished\n',
    });
    const { model, say, run } = await setStage({ env: { COTERIE_CAST } });
    model.reply = () =>
      calling(
        { name: 'set_focus', input: { text: 'The studio lease' } },
        { name: 'mark_accomplished', input: { text: 'Signed the studio lease' } },
      );
    await say('Kofi, hello');
    expect((await run('memory')).text).toMatch(/^\*\*Focus\*\*\s+1\. The studio lease\s+A note is shown/);
    await run('stage action');
    await say('Ben, hello');
    expect((await run('memory')).text).toMatch(
      /^\*\*Accomplishments\*\*\s+1\. Signed the studio lease\s+A note is shown/,
    );
  });

  it('give a persona every note when it asks', async () => {
    const { model, say, run } = await setStage();
    for (let n = 0; n < 14; n++) await run(`memory fact Owns boat${n}`);
    await run('stage guidance');
    model.reply = ({ messages }) =>
      messages.at(-1).role === 'tool' ? 'Quite a fleet.' : calling({ name: 'get_context', input: {} });
    expect(await say('Kofi, hello')).toMatchObject([{ text: 'Quite a fleet.' }]);
    expect(model.requests.map((request) => new Set(promptText(request).match(/boat\d+/g)).size)).toEqual([10, 14]);
  });
});

describe('/memory', () => {
  it('adds, corrects and removes, for the caller alone, and the download has it', async () => {
    const stage = await setStage();
    const { run, say } = stage;
    await say('Kofi, I live in Lisbon.');
    await say('Kofi, I work at Larkfield.');
    const { text } = await run('memory fact I live in *Faro*');
    expect(text).toMatch(/1\. I live in \\\*Faro\\\*\n2\. .*Larkfield/);
    expect((await run('memory', { by: 'Eli' })).text).toContain('no notes');
    expect((await run('memory remove 9')).text).toContain('number of a note');
    expect((await run('memory goal')).text).toContain('1 to 240');
    await run('memory remove 2');
    expect(await held(stage)).not.toContain('Larkfield');
    const { records } = JSON.parse((await run('privacy download')).files![0].content);
    expect(records).toContainEqual(expect.objectContaining({ kind: 'note', type: 'fact', text: 'I live in *Faro*' }));
  });
});

describe('someone who returns', () => {
  it.each([
    [2 * HOUR, 'less than a day ago'],
    [3 * DAY, 'on Monday'],
    [9 * DAY, 'a while ago'],
  ])('after %i ms is met with their context and last three memories: %s', async (gap, framing) => {
    const clock = virtualClock(Date.UTC(2026, 2, 2, 9));
    const stage = await setStage({ clock });
    for (const text of [
      "I'm working on a novel.",
      'the apples at the market were dear',
      'pears',
      'plums',
      'figs',
      'thanks, bye!',
    ]) {
      await stage.say(`Kofi, ${text}`, { place: DM });
      clock.time += MINUTE;
    }
    // Otherwise all of it is in the history anyway.
    await stage.run('new', { place: DM });
    clock.time += gap;
    const prompt = await promptsFor(stage, 'Kofi, hello', { place: DM });
    expect(prompt).toMatch(/Focus of Dana.*novel[\s\S]*pears[\s\S]*plums[\s\S]*figs/);
    expect(prompt).toContain(framing);
    expect(prompt).not.toMatch(/apples|session/i);
    expect(await promptsFor(stage, 'Kofi, more', { place: DM })).not.toContain(framing);
    // That would tell the channel of a private visit.
    expect(await promptsFor(stage, 'Kofi, hello')).not.toContain('last spoke');
  });
});
