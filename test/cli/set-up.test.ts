import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { describe, expect, onTestFinished, test } from 'vitest';
import { exampleEnvFile, settingsManual } from '../../scripts/settings-manual.js';
import { readSettings, SETTING_NAMES } from '../../src/app/settings.js';
import { parseEnvFile, withAnswers } from '../../src/cli/shared/env-file.js';
import { HOUR } from '../../src/domain/time.js';
import { packagePath } from '../../src/util/package.js';
import { startFakeDiscord } from '../fakes/discord/index.js';
import { jsonLines, setUpCli } from '../support/cli.js';
import { freePort } from '../support/servers.js';
import { setStage, virtualClock } from '../support/stage.js';

async function discordEnv(options?: Parameters<typeof startFakeDiscord>[0]) {
  const discord = await startFakeDiscord(options);
  onTestFinished(async () => void (await discord.close()));
  return { discord, env: { DISCORD_TOKEN: discord.token, DISCORD_API_URL: discord.url, PORT: '0' } };
}

describe('settings', () => {
  const example = parseEnvFile(readFileSync(packagePath('.env.example'), 'utf8'));

  test('are all in .env.example, which as it stands means the defaults', () => {
    expect(Object.keys(example)).toEqual(expect.arrayContaining(SETTING_NAMES));
    expect(readSettings(example)).toEqual(readSettings({}));
  });

  test('have an up-to-date page and example (run `npm run docs`)', () => {
    const saved = (path: string) => readFileSync(packagePath(path), 'utf8').replaceAll('\r\n', '\n');
    expect(saved('docs/settings.md')).toBe(settingsManual());
    expect(saved('.env.example')).toBe(exampleEnvFile());
  });

  test('are read from .env as people save it', async () => {
    const cli = await setUpCli();
    writeFileSync(join(cli.cwd, '.env'), '\uFEFF  # mine\r\n \r\ncoterie_cast = "nowhere" \r\n');
    expect(await cli.run(['route'])).toMatchObject({ status: 2, stderr: expect.stringContaining('nowhere') });
  });

  test('are not lost after a line that is none, and doctor names one that is misspelt', async () => {
    const cli = await setUpCli();
    writeFileSync(
      join(cli.cwd, '.env'),
      'My notes\nCOTERIE_CAST=academy\nCOTERIE_PACE=instant\nCOTERIE_DATA_DIR=~/kept\nMONGO_URI=x\nLOCAL_MODELS=true',
    );
    const { stdout } = await cli.run(['doctor'], [], { HOME: join(cli.cwd, 'home') });
    expect(stdout).toMatch(/ignored: COTERIE_PACE\b.*Cast: academy.*home\/kept\/coterie\.db/s);
    expect(stdout.match(/ignored: .*/g)?.slice(1)).toEqual(['ignored: MONGO_URI. Did you mean MONGODB_URI?']);
  });

  test('are written by init without touching other lines', () => {
    const file = withAnswers('# mine\r\nPORT=1\r\nexport DISCORD_TOKEN=old\r\n', {
      DISCORD_TOKEN: '$&new',
      OPENAI_API_KEY: 'a#b',
    });
    expect(file).toContain('# mine');
    expect(parseEnvFile(file)).toEqual({ PORT: '1', DISCORD_TOKEN: '$&new', OPENAI_API_KEY: 'a#b' });
  });

  test.each<[string[], Record<string, string>, RegExp]>([
    [['chat'], { COTERIE_PACING: 'fast' }, /COTERIE_PACING must be one of natural, instant/],
    [['chat'], { REDIS_URL: 'redis://:hunter2@localhost' }, /REDIS_URL is set but MONGODB_URI is not/],
    [['chat', '--mode', 'loud'], {}, /off, named, open, dedicated/],
    [['start'], {}, /DISCORD_TOKEN or SLACK_BOT_TOKEN/],
    [['start', '--role', 'worker'], { DISCORD_TOKEN: 'hunter2' }, /needs MONGODB_URI and REDIS_URL/],
    [['chta'], {}, /unknown command/],
  ])('%j with %j exits with 2 and says why', async (args, env, cause) => {
    const { status, stdout, stderr } = await (await setUpCli()).run(args, [], env);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/hunter2|\n\s+at /);
  });
});

test('a broken persona file is named with its line', async () => {
  const cli = await setUpCli();
  mkdirSync(join(cli.cwd, 'mine'));
  writeFileSync(join(cli.cwd, 'mine', 'ada.md'), '---\nname: Ada\ntalkativeness: lots\n---\nYou are brief.\n');
  expect(await cli.run(['chat'], [], { COTERIE_CAST: 'mine' })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/ada\.md\D+3/),
  });
});

test('init with no keyboard writes a private .env and prints the Slack manifest', async () => {
  const cli = await setUpCli();
  expect(await cli.run(['init'])).toMatchObject({ status: 0, stdout: expect.stringContaining('chat:write.customize') });
  expect(statSync(join(cli.cwd, '.env')).mode & 0o077).toBe(0);
});

describe('doctor', () => {
  test('passes with working services, and prints the invite link', async () => {
    const { env } = await discordEnv();
    expect(await (await setUpCli()).run(['doctor'], [], env)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('309774634048'),
    });
  });

  test('warns of messages that no worker has taken, and of each alert that fails', async () => {
    const { send, folder } = await setStage({ clock: virtualClock(Date.now() - HOUR) });
    await send('Kofi, are you there?');
    const port = await freePort();
    const { stdout } = await (await setUpCli()).run(['doctor', '--alert'], [], {
      COTERIE_DATA_DIR: folder,
      COTERIE_ALERT_WEBHOOK: `http://127.0.0.1:${port}/hook`,
      COTERIE_ALERT_EMAIL: 'ops@example.com',
      COTERIE_SMTP_URL: `smtp://127.0.0.1:${port}`,
    });
    expect(stdout).toMatch(/warn.*over a minute: 1 message\..*FAIL.*ALERT_WEBHOOK.*FAIL.*SMTP_URL/s);
  });

  test('tries the models that hear and speak', async () => {
    const { run, model } = await setUpCli();
    model.speak = () => Buffer.alloc(0);
    const { stdout } = await run(['doctor'], [], {
      COTERIE_TRANSCRIPTION_MODEL: 'ears',
      COTERIE_SPEECH_MODEL: 'mouth',
    });
    expect(stdout).toMatch(/ok +Transcription: ears answers\nFAIL +Speech: .*COTERIE_SPEECH_MODEL/);
  });

  test('warns when COTERIE_SPACES leaves the bot nowhere to speak', async () => {
    const { env, discord } = await discordEnv();
    const { run } = await setUpCli();
    const report = async (COTERIE_SPACES: string) => (await run(['doctor'], [], { ...env, COTERIE_SPACES })).stdout;
    expect(await report('123')).toContain(`warn  Spaces: The bot is in discord:${discord.guildId}, and stays silent`);
    expect(await report(discord.guildId)).toContain('ok    Spaces: all');
  });

  test('fails a store that can be read but not written', async () => {
    const { folder } = await setStage();
    const other = new Libsql(join(folder, 'coterie.db'));
    other.exec('BEGIN IMMEDIATE');
    const { stdout } = await (await setUpCli()).run(['doctor'], [], { COTERIE_DATA_DIR: folder });
    other.exec('ROLLBACK');
    expect(stdout).toMatch(/FAIL +Store: .*locked by another program/);
  });

  test('reports every fault, not the first alone', async () => {
    const cli = await setUpCli();
    const { env } = await discordEnv({ allowPrivileged: false });
    cli.model.failNext({ status: 402, times: 9 });
    const servers = { MONGODB_URI: 'mongodb://a:b@c@127.0.0.1', REDIS_URL: `redis://127.0.0.1:${await freePort()}` };
    const { status, stdout } = await cli.run(['doctor'], [], { ...env, ...servers });
    expect(status).toBe(1);
    expect(stdout).toMatch(/FAIL.*MONGODB_URI.*\nFAIL.*REDIS_URL.*\nFAIL.*credit[\s\S]*FAIL.*Message Content/);
  });
});

describe('start', () => {
  test('is ready, answers, finishes its turn on SIGTERM, and logs no text or secret', async () => {
    const cli = await setUpCli();
    const { discord, env } = await discordEnv();
    const { child, output, exited } = cli.start([], { ...env, COTERIE_LOG_LEVEL: 'debug' });
    await expect.poll(() => output.stderr).toContain('"code":20600');
    const { port } = jsonLines(output.stderr).find(({ code }) => code === 20600);
    for (const route of ['healthz', 'readyz'])
      expect((await fetch(`http://127.0.0.1:${port}/${route}`)).status).toBe(200);

    cli.model.reply = async () => {
      child.kill('SIGTERM');
      await expect.poll(() => output.stderr).toContain('"code":20601');
      return 'Listen to the river.';
    };
    discord.say({ content: 'Kofi, should I move to Porto?' });
    const { status, stderr } = await exited;
    expect(status).toBe(0);
    expect(discord.posts).toMatchObject([{ username: 'Kofi Mensah', content: 'Listen to the river.' }]);
    for (const secret of ['Porto', 'river', discord.token]) expect(stderr).not.toContain(secret);
  });

  test.each([
    [{ token: 'another.bot.token' }, /DISCORD_TOKEN/],
    [{ allowPrivileged: false }, /Message Content/],
  ])('against a Discord with %j, names the cause and exits with 2', async (options, cause) => {
    const { env } = await discordEnv(options);
    const { status, stderr } = await (await setUpCli()).run(['start'], [], {
      ...env,
      DISCORD_TOKEN: 'fake.discord.token',
    });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(cause) });
    expect(stderr).not.toMatch(/\n\s+at /);
  });
});

test('init prints the manifest for HTTP given a public address, unless an app token selects Socket Mode', async () => {
  const cli = await setUpCli();
  writeFileSync(join(cli.cwd, '.env'), 'COTERIE_PUBLIC_URL=https://coterie.example.com/\n');
  expect(JSON.parse((await cli.run(['init'])).stdout).settings).toMatchObject({
    socket_mode_enabled: false,
    event_subscriptions: { request_url: 'https://coterie.example.com/slack/events' },
  });
  const { stdout } = await cli.run(['init'], [], { SLACK_APP_TOKEN: 'xapp-1' });
  expect(JSON.parse(stdout).settings.socket_mode_enabled).toBe(true);
});

test.each(['\n', '\r\n', '\r'])('.env is read with lines that end in %j', (end) => {
  expect(parseEnvFile(['# mine', 'PORT=1', 'HOST=::'].join(end))).toEqual({ PORT: '1', HOST: '::' });
});
