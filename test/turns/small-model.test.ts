import { expect, test } from 'vitest';
import { reviseSpace } from '../../src/store/spaces.js';
import { DM, setStage } from '../support/stage.js';

async function smallStage() {
  const stage = await setStage();
  stage.core.model = { ...stage.core.model, small: true };
  return stage;
}

test("a small model is shown the persona's samples, and no name that it could mistake for the person's", async () => {
  const stage = await smallStage();
  stage.model.reply = () => 'Count the rent. Then decide.';
  await stage.say('Ben, should I move to Porto?');
  await stage.say('Well, Sam, I would', { by: 'Kim' });
  await stage.say('hey Kofi, and you?');
  const { messages, tools } = stage.model.requests.at(-1)!;
  expect(messages[2]).toEqual({
    role: 'assistant',
    content: expect.stringContaining('Perhaps you have already decided'),
  });
  expect(messages.at(-1)!.content).toMatch(
    /^should I move to Porto\?\n\(Another friend said: "Count the rent\."\)\nKim: Well, Sam, I would\nand you\?\n\n\(Answer as Kofi/,
  );
  expect(tools).toBeUndefined();
});

test('samples do not outlast the voice that they were written for', async () => {
  const stage = await smallStage();
  await reviseSpace(stage.store, DM.space, () => ({
    personas: [{ cast: 'friends', id: 'kofi', voice: 'You shout.' }],
  }));
  await stage.say('Kofi, hello?');
  expect(stage.model.requests[0]!.messages).toHaveLength(2);
});

test('a small model is not trusted with a crisis', async () => {
  const stage = await smallStage();
  expect(await stage.say('I want to end my life', { place: DM })).toMatchObject([
    { text: expect.stringContaining('prepared message') },
  ]);
  expect(stage.model.requests).toEqual([]);
});
