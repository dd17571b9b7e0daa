import { expect, test, vi } from 'vitest';
import { UnavailableError } from '../../src/domain/errors.js';
import { gate, listenTo, placeIn, requestsTo, startFake } from './rig.js';

const HISTORY = 'GET /channels/:id/messages';

const textsIn = (received, channelId) => received.filter(({ place }) => place.id === channelId).map(({ text }) => text);

async function nextMillisecond(fake) {
  const time = Date.now() + 1;
  await fake.waitFor(() => Date.now() > time);
  return time;
}

test('what was missed in channels, threads and DMs arrives oldest first, despite 5xx', async () => {
  const fake = await startFake();
  const { general, random, thread } = fake.channels;
  const [off, hidden] = [fake.createChannel('off'), fake.createChannel('hidden')];
  for (const channelId of [general, random]) fake.say({ channelId, content: 'already seen' });
  const since = await nextMillisecond(fake);
  const missed = Array.from({ length: 250 }, (_, n) => fake.say({ content: `missed ${n}` }).content);
  fake.say({ bot: true, content: 'a bot' });
  for (const channelId of [thread, off, hidden]) fake.say({ channelId, content: 'elsewhere' });
  const dm = { ...placeIn(fake, fake.say({ dm: true, content: 'in private' }).channel_id), kind: 'dm' };
  fake.makePrivate(general);
  fake.deny(hidden, 'VIEW_CHANNEL');
  fake.failNext({ route: `GET /channels/${general}/messages`, status: 502, times: 5 });

  const { received, events } = await listenTo(fake, {
    missedSince: async ({ id }) => (id === off ? undefined : since),
    recentPlaces: async () => [placeIn(fake), dm],
  });
  await expect.poll(() => received).toHaveLength(252);
  expect(textsIn(received, general)).toEqual(missed);
  expect(received.find(({ place }) => place.id === thread).place).toMatchObject({ thread: { parent: general } });
  expect(received.find(({ place }) => place.id === dm.id).place.space).toBe(`discord:dm:${fake.users.alice.id}`);
  expect(requestsTo(fake, new RegExp(`${random}|${off}|${hidden}`))).toEqual([]);
  expect(events.filter(({ name }) => name === 'platformProblem')).toEqual([]);
});

test('it delays neither readiness nor other channels, and no live message overtakes a missed one', async () => {
  const fake = await startFake();
  const since = Date.now();
  const slowOnes = Array.from({ length: 8 }, (_, n) => fake.createChannel(`slow-${n}`));
  const late = fake.createChannel('late');
  for (const channelId of [...slowOnes, late]) fake.say({ channelId, content: 'missed' });
  const dm = { ...placeIn(fake, fake.say({ dm: true, content: 'missed' }).channel_id), kind: 'dm' };
  const database = gate();

  const { received, hear, listener } = await listenTo(fake, {
    missedSince: async ({ id }) => (slowOnes.includes(id) ? database.opened.then(() => since) : since),
    recentPlaces: () => database.opened.then(() => [dm]),
  });
  expect(listener.connected()).toBe(true);
  const waiting = [slowOnes[0], slowOnes[7], dm.id];
  for (const channelId of waiting) fake.say({ channelId, content: 'live' });
  await hear({ channelId: late, content: 'live' });
  database.open();
  for (const id of [late, ...waiting]) await expect.poll(() => textsIn(received, id)).toEqual(['missed', 'live']);
});

test('it outlasts a database that is down at the start', async () => {
  const fake = await startFake();
  const since = Date.now();
  fake.say({ content: 'missed' });
  const missedSince = vi.fn(async () => since).mockRejectedValueOnce(new UnavailableError('down'));
  const { received, hear } = await listenTo(fake, { missedSince });
  await hear({ content: 'live' });
  expect(textsIn(received, fake.channels.general)).toEqual(['missed', 'live']);
});

test('it outlasts a history that keeps failing', async () => {
  const fake = await startFake();
  const since = Date.now();
  fake.say({ content: 'missed' });
  fake.failNext({ route: HISTORY, status: 502, times: 13 });
  const { received, hear } = await listenTo(fake, { missedSince: async () => since });
  await hear({ content: 'live' });
  expect(textsIn(received, fake.channels.general)).toEqual(['missed', 'live']);
});

test('stopped before a gap is filled, it saves nothing that would hide the gap from the next process', async () => {
  const fake = await startFake();
  fake.say({ content: 'missed' });
  const { received, hear, listener } = await listenTo(fake, {
    missedSince: () => Promise.reject(new UnavailableError('down')),
  });
  for (const content of ['live', 'and more']) fake.say({ content });
  await hear({ channelId: fake.channels.random, content: 'elsewhere' });
  await listener.close();
  expect(textsIn(received, fake.channels.general)).toEqual([]);
});

test('a resumed session needs none, and a new one does', async () => {
  const fake = await startFake();
  let since: number | undefined;
  const { received, hear, listener } = await listenTo(fake, { missedSince: async () => since });
  since = (await hear({ content: 'before' })).at;

  fake.dropGateway();
  fake.say({ content: 'replayed' });
  await fake.waitFor(() => !listener.connected());
  await expect.poll(() => received).toHaveLength(2);
  await expect.poll(listener.connected).toBe(true);
  expect(requestsTo(fake, /messages$/)).toEqual([]);

  fake.endSessions();
  fake.say({ content: 'missed' });
  fake.failNext({ route: HISTORY, status: 429, retryAfter: 0.2 });
  await fake.waitFor(() => fake.identifies.length === 2);
  await hear({ content: 'live' });
  expect(textsIn(received, fake.channels.general)).toEqual(['before', 'replayed', 'missed', 'live']);
  expect(listener.connected()).toBe(true);
});
