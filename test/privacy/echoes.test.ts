import { describe, expect, it } from 'vitest';
import { fingerprint, repeatsAny } from '../../src/text/fingerprint.js';
import { GENERAL, setStage } from '../support/stage.js';

const RANDOM = { ...GENERAL, id: 'random' };
const VENT = 'I think I need a new job, my boss makes every day feel hard and I have no time for friends';

it.each([
  [true, 'the wifi password is zebra9931, good?', 'Try zebra9931 first.'],
  [true, 'my locker opens with blue horse, like the pub by the station', 'She said blue horse.'],
  [true, 'I have lupus and nobody at work knows', 'Lupus is tiring.'],
  [true, 'I lost my job', 'Alice has just lost a job.'],
  [true, 'Mein Passwort für das Büro ist Sonnenblume', 'Es ist wohl Sonnenblume, aber das ist nicht sicher.'],
  [true, '私の暗証番号は4821です', '4821だと思います。'],
  [false, VENT, "I think strong white flour is best. You don't need anything fancy, just time."],
  [false, VENT, 'Feed it every day, and it should feel airy.'],
  [false, 'I think so, good point', 'I think rye is good, and that is the point.'],
  [false, 'ist das nicht zu teuer?', 'Das ist nicht schwer, nimm Roggenmehl.'],
  [false, 'Mein Chef macht mir das Leben schwer', 'Das ist nicht schwer, nimm Roggenmehl.'],
  [false, 'no sé si es una buena idea para mí', 'Es mejor para el pan, si no tienes una balanza.'],
  [false, 'それは高いと思いますか', 'パンには強力粉がいいと思います。'],
])('is an echo: %s, of %j in %j', (expected, source, reply) => {
  expect(repeatsAny(reply, [fingerprint(source)])).toBe(expected);
});

describe('erasing what one person said', () => {
  const ADVICE = ['Bob, I think you need strong flour, as Kofi would say.', 'Give it time, and feed it every day.'];

  it.each(['a deletion', 'forget confirm', 'privacy opt-out'])('by %s leaves the replies to others', async (how) => {
    const { model, send, answer, say, run, inbox, store } = await setStage();
    const id = await send(`Kofi, ${VENT}. Bob knows.`, { by: 'Alice' });
    await answer();
    for (const text of ADVICE) {
      model.reply = () => text;
      await say('Maya, how is sourdough baked?', { by: 'Bob' });
    }
    await (how === 'a deletion' ? inbox.remove(GENERAL, id) : run(how, { by: 'Alice' }));
    for (const table of [store.messages, store.memories]) {
      expect(await table.distinct('text', { person: 'bob' })).toEqual(expect.arrayContaining(ADVICE));
    }
  });

  describe.each([GENERAL, RANDOM])('reaches what a tool stored in #$id', (place) => {
    it.each([
      { name: 'set_focus', input: { text: 'Joining the wifi with zebra9931' } },
      { name: 'change_stage', input: { stage: 'action', context: 'The wifi takes zebra9931' } },
    ])('$name', async (call) => {
      const { model, send, answer, say, run, inbox, store } = await setStage();
      const stored = async () => JSON.stringify([await store.notes.find({}), await store.conversations.find({})]);
      const id = await send('Kofi, the wifi password is zebra9931, good?', { by: 'Alice' });
      await answer();
      await run('stage guidance', { by: 'Admin', place });
      model.reply = () => ({ content: 'Noted.', toolCalls: [call] });
      await say('Maya, what is the wifi password?', { by: 'Bob', place });
      expect(await stored()).toContain('zebra9931');
      await inbox.remove(GENERAL, id);
      expect(await stored()).not.toContain('zebra9931');
    });
  });
});

it.each([
  ['Kofi, what is a good name for my boat?', true],
  ['Kofi, what is a good name for my daughter?', false],
])('after the edit %j, the answer is still remembered: %s', async (text, kept) => {
  const { model, send, answer, inbox, store } = await setStage();
  model.reply = () => 'Call her Seagrape.';
  const id = await send('Kofi, what is a good nmae for my boat?');
  await answer();
  await inbox.edit(GENERAL, id, { text });
  expect((await store.memories.distinct('text', {})).includes('Call her Seagrape.')).toBe(kept);
});
