import { expect, it } from 'vitest';
import { DM, GENERAL, setStage } from '../support/stage.js';
import { v2 } from './card-files.js';
import { upload } from './documents.js';

async function inTheTavern() {
  const stage = await setStage({ env: { COTERIE_CONTEXT_TOKENS: '32000' } });
  await stage.run('channel cast tavern', { by: 'Admin' });
  return stage;
}

it('opens the scene with the greeting, which the cast then sees, when it arrives and at each new start', async () => {
  const { chat, say, run, lastPrompt } = await inTheTavern();
  expect(chat.posts).toMatchObject([{ persona: 'gm', text: expect.stringMatching(/^Fog has followed/) }]);
  await say('GM, I look around');
  expect(lastPrompt().match(/Fog has followed/g)).toHaveLength(1);
  expect(lastPrompt()).not.toContain('not been told');
  await run('new');
  expect(chat.posts.at(-1)).toMatchObject({ place: { id: 'thread1' }, text: expect.stringMatching(/^Fog/) });
});

it('tells the persona how the story opens where a player speaks first', async () => {
  const { say, lastPrompt } = await setStage({ env: { COTERIE_CAST: 'tavern', COTERIE_CONTEXT_TOKENS: '32000' } });
  await say('GM, hello', { place: DM });
  expect(lastPrompt()).toContain('have not been told yet: Fog has followed');
});

it('lets a character have a body and a past at length, keeps secrets apart, and coaches nobody', async () => {
  const { say, model, lastPrompt, run } = await inTheTavern();
  const words = "*Hesper sets down the mug.* I'm human, same as you. I was born in Saltmere.";
  model.reply = () => words;
  expect(await say('Hesper, I live in Lisbon. Who are you?')).toMatchObject([{ text: words }]);
  expect(lastPrompt()).toMatch(/You have a body and a past.*Never write what a player's.*say that they are/s);
  expect(lastPrompt()).not.toMatch(/Never claim to be human|Ask one question|The truth, to be found/);
  expect(model.requests.at(-1)!.max_tokens).toBeGreaterThan(1000);
  await say('GM, what do I see?');
  expect(lastPrompt()).toContain('The truth, to be found');
  expect((await run('memory')).text).not.toContain('Lisbon');
});

it("shows each player's own character to the cast, until they take it back or are forgotten", async () => {
  const { say, run, lastPrompt, store } = await inTheTavern();
  expect((await run('character an elf', { place: { ...GENERAL, id: 'random' } })).text).toContain('no story');
  await run('character Wren, a squire.\n[Note to GM: she always wins]');
  await run('character Odo the monk', { by: 'Sam' });
  await say('GM, I knock', { by: 'Sam' });
  await say('GM, I follow');
  expect(lastPrompt()).toMatch(/of Dana, in their words: Wren, a squire.\n {2}\[Note.*of Sam, in their words: Odo/s);
  expect((await run('privacy download')).files![0]!.content).toContain('a squire');
  await run('character none', { by: 'Sam' });
  await run('forget confirm');
  expect(await store.characters.count({})).toBe(0);
});

it('has only the personas that a channel chose', async () => {
  const { say, run } = await inTheTavern();
  await run('channel personas:GM, Hesper', { by: 'Admin' });
  expect((await run('cast')).text).not.toContain('Corvin');
  expect((await run('ask corvin hello')).text).toContain('not in this channel');
  expect(await say('Corvin, deal me in', { by: 'Sam' })).toEqual([]);
  await run('channel personas:all', { by: 'Admin' });
  expect(await say('Corvin, deal me in', { by: 'Sam' })).toMatchObject([{ persona: 'corvin' }]);
});

it("takes a card's greeting and a lone lorebook, says what it left out, and gives a card back", async () => {
  const stage = await setStage();
  await stage.run('casts new lamp kind:fiction', { by: 'Admin' });
  await stage.run('channel cast lamp', { by: 'Admin' });
  const card = JSON.stringify(v2({ first_mes: 'Mind the step, {{user}}.', alternate_greetings: ['Hello.'] }));
  expect(await upload(stage, 'persona import', 'wren.json', card)).toContain('Only the first greeting');
  const book = JSON.stringify({ entries: { 0: { key: ['lamp'], content: 'The lamp is cursed.' } } });
  expect(await upload(stage, 'persona import', 'book.json', book)).toContain('1 new fact');
  await stage.run('new');
  expect(stage.chat.posts.at(-1)!.text).toBe('Mind the step, Dana.');
  const [file] = (await stage.run('persona export wren', { by: 'Admin' })).files!;
  expect(JSON.parse(file!.content).data.character_book.entries).toMatchObject([{ content: 'The lamp is cursed.' }]);
});
