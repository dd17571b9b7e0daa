import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { describeDocuments } from '../cast/documents.js';
import { useServers } from '../support/backends.js';
import { PLATFORMS, startLive } from '../support/live.js';
import { scratchFolder } from '../support/stage.js';
import { describeConfirming } from '../tools/confirming.js';
import { describeReminders } from '../tools/reminders.js';
import { mcpConfig, referenceServer, willCall } from '../tools/support.js';

const { redis, fresh } = await useServers();
const SOON = { timeout: 20_000 };

beforeEach(redis.flush);

describe('on MongoDB', () => {
  describeReminders(fresh);
  describeConfirming(fresh);
  describeDocuments(fresh);
});

describe.each([
  [PLATFORMS[0], fresh],
  [PLATFORMS[1], () => ({})],
])('the built bot on %s', (platform, store) => {
  test('posts a reminder that came due while it was down, and pings only who asked', async () => {
    const live = await startLive(platform, store());
    const at = new Date(Date.now() + 4000).toISOString();
    willCall(live.model, ['remind', { at, text: 'Stand up, @everyone and <@1234>!' }]);
    await live.ask('Lena, remind me in a moment');
    expect(await live.command('reminders')).toContain('Stand up');
    await live.restart(() => live.model.close());
    const reminders = () => live.fake.posts.filter((post) => (post.content ?? post.text).includes('Stand up'));
    await expect.poll(reminders, SOON).toHaveLength(1);
    const [post] = reminders();
    const { id } = live.fake.users.alice;
    expect(post.username).toMatch(/^Lena/);
    expect(post.content ?? post.text).toMatch(new RegExp(`^<@${id}> Stand up`));
    if (platform === 'discord') expect(post.allowed_mentions).toEqual({ parse: [], users: [id] });
    else expect(JSON.stringify(post.blocks).match(/<[@!]\w+>/g)).toEqual([`<@${id}>`]);
    await expect.poll(() => live.command('reminders')).toContain('no reminders');
  });

  test("runs a server's tool when the asker presses its button, also after a restart", async () => {
    const folder = scratchFolder();
    const path = join(folder, 'plans');
    const COTERIE_MCP_CONFIG = mcpConfig({ files: referenceServer('filesystem', folder) });
    const live = await startLive(platform, { ...store(), COTERIE_MCP_CONFIG });
    await live.command('persona edit', { persona: 'ben', tools: 'files' }, { by: 'admin' });
    await expect.poll(() => live.logged('toolServerConnected'), SOON).toHaveLength(1);
    const results = willCall(live.model, ['files__create_directory', { path }]);
    await live.ask('Ben, make a folder for the plans');
    const message: any = live.announcement('create_directory');
    await live.restart();
    await expect.poll(() => live.logged('toolServerConnected'), SOON).toHaveLength(1);
    const press = (user: string) =>
      live.fake.click({
        message,
        user,
        label: 'Yes, run it',
        customId: message.components?.[0].components[0].custom_id,
      });

    const { responses } = press('bob');
    await expect.poll(() => JSON.stringify(responses)).toContain('Only the person who asked');
    expect(existsSync(path)).toBe(false);
    press('alice');
    await expect.poll(() => results()[0], SOON).toContain('Successfully created');
    expect(existsSync(path)).toBe(true);
  });
});
