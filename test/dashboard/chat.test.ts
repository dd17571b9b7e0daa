import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { gate } from '../contracts/adapter-support.js';
import { setUpCli } from '../support/cli.js';
import { type client, LOCAL, setDashboard, signInWith } from './rig.js';

type Client = ReturnType<typeof client>;

const say = (page: Client, text: string, id = randomUUID()) => page.post('say', { id, text });
const history = async (page: Client) =>
  (await page.get('chat')).body.lines
    .filter(({ kind }) => kind !== 'notice')
    .map(({ kind, name }) => `${kind} ${name}`);

async function follow(origin: string, { cookie }: Client) {
  const stream = Readable.fromWeb((await fetch(`${origin}/api/chat/events`, { headers: { cookie } })).body as any);
  onTestFinished(() => void stream.destroy());
  const events: any[] = [];
  createInterface(stream)
    .on('line', (line) => line.startsWith('data: ') && events.push(JSON.parse(line.slice(6))))
    .on('error', () => {});
  return events;
}

test('a message is answered with typing and a reply, and sending it twice says it once', async () => {
  const { origin, signIn } = await setDashboard();
  const page = await signIn(LOCAL);
  const events = await follow(origin, page);
  const id = randomUUID();
  await Promise.all([1, 2].map(() => say(page, 'Kofi, should I move?', id)));
  await expect.poll(() => history(page)).toEqual(['said Admin', 'reply Kofi Mensah']);
  await expect
    .poll(() => events.filter(({ type, line }) => type === 'typing' || line?.kind === 'reply'))
    .toMatchObject([{ persona: 'kofi', on: true }, { line: { persona: 'kofi' } }, { on: false }]);
});

test('commands answer with files, buttons and forms, and move the stage', async () => {
  const { signIn } = await setDashboard();
  const page = await signIn(LOCAL);
  await say(page, 'Kofi, should I move?');
  await expect.poll(() => history(page)).toHaveLength(2);
  expect((await say(page, '/export')).body.answer.files[0].content).toContain('should I move?');
  await say(page, '/stage action');
  expect((await page.get('chat')).body.stage).toBe('action');
  const { command, args } = (await say(page, '/persona edit kofi')).body.answer.form;
  await page.post('say', { id: 'form', command, args: { ...args, name: 'Kofi Boateng' } });
  expect((await page.get('chat')).body.faces).toContainEqual(expect.objectContaining({ name: 'Kofi Boateng' }));
  expect(await say(page, 'a'.repeat(40_001))).toMatchObject({ status: 413 });
});

test("a server's admin has no chat, and no person sees another's", async () => {
  const { signIn, run, model } = await setDashboard();
  const admin = await signIn();
  const refusals = [await say(admin, 'Kofi, hello?'), await admin.get('chat'), await admin.get('chat/events')];
  expect(refusals.map(({ status }) => status)).toEqual([403, 403, 403]);
  expect(model.requests).toEqual([]);

  await run('space add-admin dana', { by: 'Admin', place: LOCAL });
  await say(await signIn(LOCAL), 'Kofi, hello?');
  expect(await history(await signIn(LOCAL, 'Dana'))).toEqual([]);
});

test('"coterie web" needs no platform, stops in mid-turn, and answers on its next run', async () => {
  const cli = await setUpCli();
  async function web() {
    const running = cli.start(['web', '--name', 'Dana'], { PORT: '0', DISCORD_TOKEN: 'not-used' });
    const [link] = await once(running.child.stdout, 'data');
    const { origin } = new URL(link);
    const page = await signInWith(origin, link);
    await follow(origin, page);
    return { ...running, origin, page };
  }
  const { reply } = cli.model;
  const held = gate();
  cli.model.reply = (body) => held.opened.then(() => reply(body));
  const first = await web();
  await say(first.page, 'Kofi, should I move?');
  await expect.poll(() => cli.model.requests).toHaveLength(1);
  first.child.kill('SIGINT');
  expect(await first.exited).toMatchObject({ status: 0 });

  held.open();
  const { origin, page } = await web();
  await expect.poll(() => history(page)).toEqual(['said Dana', 'reply Kofi Mensah']);

  const env = { PORT: new URL(origin).port };
  const { stdout } = await cli.run(['dashboard', '--space', 'discord:42'], [], env);
  expect(stdout).toMatch(`${origin}/#/sign-in/`);
  expect((await (await signInWith(origin, stdout)).get('session')).body).toMatchObject({
    space: 'discord:42',
    chat: false,
  });
  expect(await cli.run(['dashboard', '--space', '42'])).toMatchObject({ status: 2, stdout: '' });
  expect(await cli.run(['web'], [], env)).toMatchObject({ status: 2, stderr: expect.stringMatching('is in use') });
});
