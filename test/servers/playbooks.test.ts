import { expect, it, onTestFinished } from 'vitest';
import { startBot } from '../../src/app/bot.js';
import { readSettings } from '../../src/app/settings.js';
import { startFake } from '../discord/rig.js';
import { startFakeModel } from '../fakes/model.js';
import { startFakeSlack } from '../fakes/slack/index.js';
import { BANTER } from '../learning/support.js';
import { BOT, FULL_APP } from '../slack/harness.js';
import { useServers } from '../support/backends.js';

const { fresh } = await useServers();

/** The whole bot on MongoDB and Redis, with an admin on each platform. */
async function running() {
  const discord = await startFake({ ackWindowMs: 60_000 });
  const [slack, model] = await Promise.all([startFakeSlack({ ...FULL_APP, triggerLifeMs: 60_000 }), startFakeModel()]);
  const bot = await startBot(
    readSettings({
      ...fresh(),
      DISCORD_TOKEN: discord.token,
      DISCORD_API_URL: discord.url,
      SLACK_BOT_TOKEN: slack.botToken,
      SLACK_APP_TOKEN: slack.appToken,
      SLACK_API_URL: slack.url,
      OPENAI_BASE_URL: model.url,
      COTERIE_MODEL: 'fake',
      COTERIE_EMBEDDINGS: 'off',
      COTERIE_PACING: 'instant',
      COTERIE_LOG_LEVEL: 'silent',
      PORT: '0',
    }),
  );
  onTestFinished(async () => {
    await bot.close();
    await Promise.all([slack.close(), model.close()]);
  });
  const answerTo = ({ responses }) => discord.waitFor(() => responses.find(({ kind }) => kind !== 'defer'));
  const onDiscord = (name, options = {}, user = 'admin') => answerTo(discord.command({ name, options, user }));
  async function onSlack(text: string) {
    const { responses } = slack.command({ name: 'coterie', text, user: 'admin' });
    return (await slack.waitFor(() => responses[0])).text;
  }
  return { ...bot.app, discord, slack, answerTo, onDiscord, onSlack };
}

it('learns on Discord, where an admin tunes a playbook and takes it to Slack', async () => {
  const { core, learner, discord, slack, answerTo, onDiscord, onSlack } = await running();
  for (const user of ['alice', 'bob', 'admin']) {
    for (const line of BANTER.slice(0, 4)) {
      const { id } = discord.say({ content: `Kofi, ${line}`, user });
      await expect.poll(() => core.store.messages.count({ externalId: id, state: 'done' })).toBe(1);
    }
    await onDiscord('new', {}, user);
  }
  await learner.finish();
  const told = async (name, options?) => (await onDiscord(name, options)).content;
  expect(await told('stats')).toContain('3 outcomes');
  expect(await told('archetypes')).not.toContain('found in');

  const [id, archetype] = ['one-of-a-kind', 'impulsive-doer'];
  await told('playbook add', { name: 'One of a kind', archetype, steps: 'coach' });
  expect(await told('playbook list')).toContain(id);
  const offered = await answerTo(
    discord.command({ name: 'playbook pin', options: { id: 'kind' }, focused: 'id', user: 'admin' }),
  );
  expect(offered.choices).toContainEqual(expect.objectContaining({ value: id }));

  const form = await onDiscord('playbook edit', { id });
  const fields = { name: 'Banter', archetype, steps: 'guru (direct)', 'avoid-roles': '', avoid: 'puns' };
  const saved = await answerTo(discord.submitModal({ customId: form.custom_id, fields, user: 'admin' }));
  expect(saved.content).toContain('Saved');
  expect(await told('playbook canary', { id, percent: 20 })).toContain('20%');
  expect(await told('playbook rollback', { id })).toContain('Rolled back');
  expect(await told('playbook history', { id })).toContain('edited, by');
  const [{ name, text }] = (await onDiscord('playbook export', { id })).files;
  const file = { name, text, size: Buffer.byteLength(text), data: Buffer.from(text) };
  expect(await told('playbook import', { file })).toContain('0 changed');

  expect(await onSlack('playbook list')).not.toContain(id);
  slack.say({ text: `${BOT} /playbook import`, files: [{ name, content: text }], user: 'admin' });
  await expect.poll(() => slack.ephemerals.at(-1)?.text).toContain('1 new');
  expect(await onSlack(`playbook pin ${id}`)).toContain('Pinned');
  expect(await onSlack(`archetypes rename ${archetype} Wits & Co`)).toContain('Wits &amp; Co');
  expect(await onSlack(`playbook show ${id}`)).toMatch(/Step 1: coach \(balanced\).*pinned/s);
  expect(await onSlack('stats')).toContain('No conversation');
});
