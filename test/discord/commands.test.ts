import { describe, expect, test } from 'vitest';
import type { CommandSpec } from '../../src/domain/command.js';
import { gate, listening, listenTo, placeIn, requestsTo, startFake } from './rig.js';

const option = (name, type, fields = {}) => ({ name, type, description: `The ${name}`, ...fields });
const commands: CommandSpec[] = [
  {
    name: 'export',
    description: 'A long description. '.repeat(10),
    access: 'anyone',
    options: [option('format', 'word', { choices: ['md', 'json'] })],
  },
  {
    name: 'budget',
    description: 'Limits',
    access: 'admin',
    options: [option('ignore', 'person'), option('tokens', 'integer', { required: true, min: 0, max: 9 })],
  },
  { name: 'persona show', description: 'Show', access: 'admin', options: [option('name', 'word', { suggests: true })] },
  { name: 'persona edit', description: 'Edit', access: 'admin', options: [], opensForm: true },
];
const form = {
  title: 'Edit a persona whose name is too long for a title',
  command: 'persona edit',
  args: { name: 'kofi' },
  fields: [
    { name: 'voice', label: 'Voice', value: 'Calm.', long: true },
    { name: 'aliases', label: 'Aliases', value: '' },
  ],
};

const nth = (fake, interaction, index) => fake.waitFor(() => interaction.responses[index]);
const press = (fake, answer, index = 0, user = 'alice') =>
  fake.click({ message: answer.messageId, customId: answer.components[0].components[index].custom_id, user });

describe('registration', () => {
  test('happens when the commands have changed, and hides none', async () => {
    const fake = await startFake();
    await listenTo(fake, { commands });
    expect(fake.commands).toMatchObject([
      { name: 'export' },
      { name: 'budget', default_member_permissions: null, options: [{ name: 'tokens', min_value: 0 }, { type: 6 }] },
      { name: 'persona', options: [{ name: 'show', options: [{ autocomplete: true }] }, { name: 'edit' }] },
    ]);
    await listenTo(fake, { commands });
    expect(requestsTo(fake, /^PUT/)).toHaveLength(1);
    await listenTo(fake, { commands: commands.slice(0, 3) });
    expect(requestsTo(fake, /^PUT/)).toHaveLength(2);
  });

  test('that fails is reported, and the cast still listens', async () => {
    const fake = await startFake();
    fake.failNext({ route: 'PUT /applications', status: 400, code: 30034 });
    const { alerts, hear } = await listenTo(fake, { commands });
    expect(alerts).toMatchObject([{ cause: 'discord-commands' }]);
    expect(await hear({ content: 'hello' })).toMatchObject({ text: 'hello' });
  });
});

test('a command is run with its options, place and rights', async () => {
  const { fake, calls } = await listening({ commands });
  fake.member('bob').roles.push(fake.roles.manager.id);
  const uses = [
    { name: 'budget', options: { tokens: 0, ignore: 'bob' } },
    { name: 'persona show', options: { name: 'kofi' }, user: 'bob', channelId: fake.channels.thread },
    { name: 'export', dm: true },
  ];
  for (const use of uses) await nth(fake, fake.command(use), 1);
  expect(calls).toMatchObject([
    {
      place: placeIn(fake),
      actor: { id: fake.users.alice.id, managesSpace: false },
      invocation: { name: 'budget', args: { tokens: '0', ignore: fake.users.bob.id } },
    },
    {
      place: { thread: { parent: fake.channels.general } },
      actor: { managesSpace: true, roles: [fake.roles.manager.id] },
      invocation: { name: 'persona show', args: { name: 'kofi' } },
    },
    { place: { kind: 'dm', space: `discord:dm:${fake.users.alice.id}` }, actor: { managesSpace: true } },
  ]);
});

test('a command works in a private thread that the bot is not in, and a post there says what is missing', async () => {
  const { fake, calls, platform } = await listening({ commands });
  const channelId = fake.createUnseenThread(fake.channels.general);
  expect(await nth(fake, fake.command({ name: 'export', channelId }), 1)).toMatchObject({ content: 'Noted.' });
  const [{ place }] = calls;
  expect(place).toEqual({ ...placeIn(fake, channelId, fake.channels.general), kind: 'private', unknown: true });
  await expect(platform.announce(place, 'Hello')).rejects.toThrow('member of a private thread');
});

test("a slow command is acknowledged first, and all of its long answer is the caller's alone", async () => {
  // Slack's SDK replaces the global HTTP dispatcher, which breaks discord.js's own way of uploading.
  await import('@slack/bolt');
  const database = gate();
  const text = '@everyone is here. '.repeat(250).trim();
  const files = ['a', 'b', 'c'].map((name) => ({ name: `${name}.md`, content: name.repeat(9_000_000) }));
  const { fake } = await listening({ commands, run: () => database.opened.then(() => ({ text, files })) });
  const interaction = fake.command({ name: 'export' });
  expect(await nth(fake, interaction, 0)).toMatchObject({ kind: 'defer', ephemeral: true });
  database.open();
  await nth(fake, interaction, 5);
  const parts = interaction.responses.slice(1);
  expect(parts.flatMap(({ content }) => content ?? []).join(' ')).toBe(text);
  expect(parts.flatMap((part) => part.files.map(({ name, size }) => [name, size]))).toEqual(
    files.map(({ name }) => [name, 9_000_000]),
  );
  expect(parts.flatMap(({ attachments = [] }) => attachments)).toEqual(
    files.map(({ name }) => ({ id: 0, filename: name })),
  );
  for (const part of parts) expect([part.ephemeral, part.allowed_mentions]).toEqual([true, { parse: [] }]);
});

test('an answer survives a 502 after the acknowledgement landed, and one that Discord refuses is explained', async () => {
  const { fake } = await listening({ commands });
  fake.failNext({ route: '/callback', status: 502, afterCommit: true });
  expect(await nth(fake, fake.command({ name: 'export' }), 1)).toMatchObject({ content: 'Noted.' });
  fake.failNext({ route: 'PATCH', status: 413, code: 40005 });
  expect((await nth(fake, fake.command({ name: 'export' }), 1)).content).toMatch(/did not work.*40005/);
});

test('a command that Discord has given up on is not run', async () => {
  const fake = await startFake({ ackWindowMs: -1 });
  const { calls, events } = await listenTo(fake, { commands });
  fake.command({ name: 'export' });
  await fake.waitFor(() => events.find(({ cause }) => cause?.includes('10062')));
  expect(calls).toEqual([]);
});

test('a button runs its line as whoever presses it', async () => {
  const line = `form: ${'x'.repeat(84)}`;
  const buttons = [
    { label: 'Yes', line, danger: true },
    { label: 'Also yes', line },
  ];
  const run = async ({ invocation, actor }) => ({ text: `${actor.name} ${invocation.line}`, buttons });
  const { fake } = await listening({ commands, run });
  const answer = await nth(fake, fake.command({ name: 'export' }), 1);
  expect(await nth(fake, press(fake, answer, 1, 'bob'), 1)).toMatchObject({ content: `bob ${line}`, ephemeral: true });
});

test('completions arrive, and are empty if they take too long', async () => {
  const suggest = async (_, name, typed) =>
    typed === 'hang' ? new Promise<never>(() => {}) : [{ label: name.repeat(40), value: `${typed}fi` }];
  const { fake } = await listenTo(await startFake({ ackWindowMs: 20_000 }), { commands, suggest });
  const type = (name) => nth(fake, fake.command({ name: 'persona show', options: { name }, focused: 'name' }), 0);
  expect((await type('ko')).choices).toEqual([{ name: expect.stringMatching(/^namename/), value: 'kofi' }]);
  expect((await type('hang')).choices).toEqual([]);
});

describe('forms', () => {
  test('one that is ready opens at once, and submitting it runs its command', async () => {
    const run = async ({ invocation }) =>
      invocation.args.voice ? { text: JSON.stringify(invocation) } : { text: '', form };
    const { fake } = await listening({ commands, run });
    const modal = await nth(fake, fake.command({ name: 'persona edit' }), 0);
    expect(modal).toMatchObject({ kind: 'modal', components: [{ components: [{ value: 'Calm.', style: 2 }] }, {}] });
    const submitted = fake.submitModal({ customId: modal.custom_id, fields: { voice: 'Brisk.', aliases: '' } });
    expect(JSON.parse((await nth(fake, submitted, 1)).content)).toEqual({
      name: 'persona edit',
      args: { name: 'kofi', voice: 'Brisk.', aliases: '' },
    });
  });

  test('a refusal is an ordinary answer', async () => {
    const { fake, calls } = await listening({ commands });
    expect(await nth(fake, fake.command({ name: 'persona edit' }), 1)).toMatchObject({ content: 'Noted.' });
    expect(calls).toHaveLength(1);
  });

  test('a late one waits behind a button, until a restart', async () => {
    const database = gate();
    const fake = await startFake({ ackWindowMs: 20_000 });
    const run = () => database.opened.then(() => ({ text: 'Or type it.', form }));
    const { listener } = await listenTo(fake, { commands, run });
    const interaction = fake.command({ name: 'persona edit' });
    expect(await nth(fake, interaction, 0)).toMatchObject({ kind: 'defer' });
    database.open();
    const answer = await nth(fake, interaction, 1);
    expect(await nth(fake, press(fake, answer), 0)).toMatchObject({ kind: 'modal' });

    await listener.close();
    await listenTo(fake, { commands });
    expect((await nth(fake, press(fake, answer), 1)).content).toMatch('expired');
  });
});
