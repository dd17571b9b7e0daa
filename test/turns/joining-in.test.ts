import { expect, test } from 'vitest';
import { promptText, setStage } from '../support/stage.js';

const QUESTION = 'does anyone know how to mount an ntfs drive?';

/** An `open` channel, with a router that always wants Ben to speak. */
async function openChannel(eagerness?: string) {
  const stage = await setStage();
  await stage.run(`channel open${eagerness ? ` eagerness:${eagerness}` : ''}`, { by: 'Admin' });
  stage.model.route = () => '{"speakers": ["ben", "maya"], "danger": false}';
  await stage.say('morning', { by: 'Sam' });
  return stage;
}

test('the router judges a question to the room, and one persona answers it', async () => {
  const stage = await openChannel();
  expect(stage.model.routerRequests).toEqual([]);
  expect(await stage.say(QUESTION)).toMatchObject([{ persona: 'ben' }]);
  expect(promptText(stage.model.routerRequests[0])).toContain('may join in unasked');
  expect(stage.lastPrompt()).toContain('Nobody asked you');
});

test('however keen the router is, the cast takes one turn in five at most', async () => {
  const stage = await openChannel('high');
  for (let line = 0; line < 20; line++) await stage.say(`${QUESTION} number ${line}`, { by: `Person${line}` });
  expect(stage.chat.posts).toHaveLength(4);
  expect(stage.model.routerRequests).toHaveLength(4);
});

test.each([
  ['low', [0, 0]],
  ['usual', [1, 0]],
  ['high', [1, 1]],
])('with %s eagerness, a question and a remark get %j replies', async (eagerness, counts) => {
  const replies = [];
  for (const text of [QUESTION, 'the new season of that cooking show starts on friday'])
    replies.push((await (await openChannel(eagerness)).say(text)).length);
  expect(replies).toEqual(counts);
});

test.each([
  ['use ntfs-3g', []],
  ['my wifi is down again', ['ben']],
])('the router reads what was said since: after %j, %j answers', async (text, personas) => {
  const stage = await openChannel();
  stage.model.route = (request) => JSON.stringify({ speakers: promptText(request).includes('ntfs-3g') ? [] : ['ben'] });
  await stage.send(QUESTION);
  await stage.send(text, { by: 'Sam' });
  expect((await stage.answer()).map(({ persona }) => persona)).toEqual(personas);
});

test('but not what was said by someone who has opted out', async () => {
  const stage = await openChannel();
  await stage.run('privacy opt-out', { by: 'Priya' });
  await stage.send(QUESTION);
  await stage.send('use ntfs-3g', { by: 'Priya' });
  await stage.answer();
  expect(promptText(stage.model.routerRequests[0])).not.toContain('ntfs-3g');
});

test('whoever it spoke up to may answer it', async () => {
  const stage = await openChannel();
  await stage.say(QUESTION);
  expect(await stage.say('that says permission denied')).toMatchObject([{ persona: 'ben' }]);
});
