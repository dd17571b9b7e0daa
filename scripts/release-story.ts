import sharp from 'sharp';
import { z } from 'zod';
import type { App } from '../src/app/app.js';
import { defineTool } from '../src/core/tool.js';
import type { Attachment } from '../src/domain/message.js';
import { channelKey, type Person, type Place } from '../src/domain/place.js';
import { recordFailure } from '../src/jobs/runner.js';
import type { Incoming } from '../src/ports/inbox.js';
import { takePendingTurns, turnJobs } from '../src/turn/worker.js';
import { json, v2, zip } from '../test/cast/card-files.js';
import type { FakeModel } from '../test/fakes/model.js';
import type { recordingPlatform } from '../test/fakes/platform.js';
import { asIlse, DIRECT, ILSE, LOUNGE } from '../test/releases/world.js';

const TAVI: Person = { id: 'tavi', name: 'Tavi 陈' };
const INN: Place = { ...LOUNGE, id: 'inn' };
export const ORDER_TWINE = defineTool({
  name: 'order_twine',
  description: 'Orders twine.',
  input: z.object({}),
  needsConfirmation: true,
  execute: async () => ({ result: 'Ordered.' }),
});
const WORRIES = [
  'I live in Skarvik, and I am worried about opening a net loft there.',
  'What if nobody needs their nets mended? What if the risk is too big?',
  'What if I am not ready? I need the steps in order before I sign the lease.',
  'I am nervous that the first winter goes wrong. What should I check first?',
  'I will write the checklist tomorrow, and call the harbour office.',
];
const SETTINGS = [
  'space retention forever resources:Call the harbour line on 555 0100',
  'space add-role crew',
  'budget 900000 ignore:pell',
  'channel open chimes:off',
  'persona aliases aris Doc',
  'playbook add name:Plain talk steps:pragmatist direct, coach gentle',
  'playbook edit anxious-planner steps:guru gentle, coach gentle',
  'playbook pin anxious-planner',
  'archetypes rename impulsive-doer Fast Mover',
  'dashboard',
  'memory length short',
];

async function card(): Promise<Buffer> {
  const icon = sharp({ create: { width: 8, height: 8, channels: 3, background: '#246' } });
  const assets = [{ type: 'icon', name: 'main', uri: 'embeded://icon.png' }];
  const character_book = { entries: [{ keys: ['lamp'], content: 'The lamp is trimmed at dusk.' }] };
  return zip({ 'card.json': json(v2({ assets, character_book })), 'icon.png': await icon.png().toBuffer() });
}

/** Uses Coterie as invented people would, until every table has a row. One message is left waiting for its turn. */
export async function playStory(app: App, chat: ReturnType<typeof recordingPlatform>, model: FakeModel): Promise<void> {
  const { core, inbox, learner } = app;
  let sent = 0;
  function upload(name: string, content: Buffer): Attachment {
    chat.files.set(name, content);
    return { name, url: name, size: content.length };
  }
  async function send(place: Place, text: string, rest: Partial<Incoming> = {}): Promise<void> {
    await core.clock.sleep(20_000);
    await inbox.receive({ place, id: `m${++sent}`, author: ILSE, text, at: core.clock.now(), ...rest });
  }
  async function say(place: Place, text: string, rest?: Partial<Incoming>): Promise<void> {
    await send(place, text, rest);
    await takePendingTurns(core, channelKey(place), { waitForBursts: false });
  }

  // A command may post a greeting, and messages of one instant have no order.
  async function run(line: string, place = LOUNGE, file?: Attachment): Promise<void> {
    await core.clock.sleep(1000);
    await asIlse(app, line, place, file);
  }

  for (const line of SETTINGS) await run(line);
  await run('persona import', LOUNGE, upload('wren.charx', await card()));

  for (const text of WORRIES) await say(DIRECT, text);
  for (const line of ['rate 5', 'memory goal Mend forty nets by spring', 'new']) await run(line, DIRECT);
  await learner.finish();

  await say(LOUNGE, 'Anyone for chowder? 🍲', { author: TAVI });
  await say(LOUNGE, 'Ben, is this rent fair?', {
    attachments: [upload('lease.txt', Buffer.from('Rent: 410 a month'))],
  });
  await inbox.react({ place: LOUNGE, messageId: chat.posts.at(-1)?.id ?? '', actor: ILSE, emoji: '👍' });
  await say(LOUNGE, 'Wren, who trims the lamp?', { author: TAVI });
  await say(LOUNGE, 'Kofi, is a blue door bad luck?', { author: TAVI, id: 'taken-back' });
  await inbox.remove(LOUNGE, 'taken-back');
  await run('documents add', LOUNGE, upload('tides.md', Buffer.from('# Tides\nThe slip dries at low water.')));
  const usual = model.reply;
  const calls = [
    { name: 'remind', input: { at: '2026-04-01T09:00:00Z', text: 'Call the harbour office.' } },
    { name: ORDER_TWINE.name, input: {} },
  ];
  await run('persona edit ben tools:remind, order_twine');
  model.reply = (body) =>
    body.tools && body.messages.at(-1)?.role === 'user' && body.messages.length > 1 ? { toolCalls: calls } : 'Noted.';
  await say(LOUNGE, 'Ben, order twine, and remind me in April to call the harbour office.');
  await run('new', LOUNGE);
  model.reply = () => "Ilse is opening a net loft, and the rent is 410 a month. The chowder was Tavi's idea.";
  await say(LOUNGE, 'Kofi, what was the rent, and who wanted chowder?');
  model.reply = usual;

  await run('casts new inn from:tavern');
  await run('channel cast inn', INN);
  await run('persona import', INN, upload('wren.charx', await card()));
  await run('character Ysolde, a net mender', INN);
  await run('privacy opt-out', { ...LOUNGE, space: 'test:ferry' });

  await send(DIRECT, 'Lena, what comes after the checklist?');
  await recordFailure(core, turnJobs(core, DIRECT.platform, 1), channelKey(DIRECT), 'The platform was down.');
}
