import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as api from '../../src/api/index.js';
import { packagePath } from '../../src/util/package.js';
import { startFakeModel } from '../fakes/model.js';
import { imageOf } from '../support/files.js';
import { freePort } from '../support/servers.js';
import { promptText, scratchFolder } from '../support/stage.js';
import { willCall } from '../tools/support.js';

const place: api.Place = { space: 'acme:eu/1', channel: '!room:example.org/50%', kind: 'public' };
const dana = { id: 'u1', name: 'Dana' };

async function embed({ platform, settings, ...options }: any = {}) {
  const model = await startFakeModel();
  const posts: api.Post[] = [];
  const notices: api.Notice[] = [];
  const log: api.LogEntry[] = [];
  const coterie = await api.startCoterie({
    settings: {
      OPENAI_BASE_URL: model.url,
      COTERIE_MODEL: 'fake',
      COTERIE_EMBEDDINGS: 'off',
      COTERIE_PACING: 'instant',
      COTERIE_DATA_DIR: scratchFolder(),
      ...settings,
    },
    platform: {
      name: 'desk',
      post: (post) => `p${posts.push(post)}`,
      notify: (notice) => notices.push(notice),
      ...platform,
    },
    log: (entry) => log.push(entry),
    ...options,
  });
  onTestFinished(() => coterie.close().then(model.close));
  let ids = 0;
  async function say(text: string, rest: Partial<api.Message> = {}) {
    await coterie.receive({ place, id: `m${++ids}`, author: dana, text, ...rest });
    await coterie.settled(rest.place ?? place);
  }
  return { coterie, model, posts, notices, log, say };
}

test('the public surface is the one that was promised', async () => {
  expect(Object.keys(api).sort()).toEqual(['CoterieError', 'UsageError', 'startCoterie']);
  const declarations = ['index', 'coterie', 'types']
    .map((name) => readFileSync(packagePath(`dist/src/api/${name}.d.ts`), 'utf8'))
    .join('')
    .replace(/^ *\/\*\*.*?\*\/\r?\n/gms, '');
  await expect(declarations).toMatchFileSnapshot('surface.snap');
});

test("a program's platform gets replies once, with its own ids, and a reply to a post addresses its persona", async () => {
  const typing: boolean[] = [];
  const { say, posts, notices } = await embed({ platform: { showTyping: (_place, _who, on) => typing.push(on) } });
  await say('Anyone for lunch?');
  await say('Kofi, should I move?', { id: 'same' });
  await say('Kofi, should I move?', { id: 'same' });
  await say('And the rent?', { author: { id: 'u2', name: 'Sam' }, replyTo: 'p1' });

  const byKofi = { place, kind: 'reply', persona: { id: 'kofi', name: 'Kofi Mensah' } };
  expect(posts).toMatchObject([byKofi, byKofi]);
  expect(Object.keys(posts[0]!.persona)).toEqual(['id', 'name', 'colour', 'avatarUrl']);
  expect(notices).toEqual([{ place, to: 'u1', text: expect.stringContaining('/privacy') }]);
  expect(typing).toEqual([true, false, true, false]);
});

test('edits, deletions and reactions reach memory, and commands check rights', async () => {
  const removed: string[] = [];
  const { coterie, say } = await embed({ platform: { removePost: (_place, id) => removed.push(id) } });
  await say('Kofi, I live in Lisbon');
  await say('Kofi, my cat is Pickle');
  await coterie.edit(place, 'm1', 'Kofi, I live in Braga');
  await coterie.remove(place, 'm2');
  await coterie.react({ place, messageId: 'p1', actor: dana, emoji: '❌' });

  const { files } = await coterie.runCommand({ place, actor: dana, line: 'export md' });
  expect(files[0]!.content).toContain('Braga');
  expect(files[0]!.content).not.toMatch(/Lisbon|Pickle/);
  expect(removed).toEqual(['p1']);
  const open = (admin?: boolean) => coterie.runCommand({ place, actor: { ...dana, admin }, line: 'dashboard' });
  expect((await open()).text).toContain('is for admins');
  expect((await open(true)).text).toContain('does not serve the dashboard');
});

test('ids that would join to the same key stay apart', async () => {
  const { say, model } = await embed();
  await say('My interview is at Larkfield', { place: { space: 'a', channel: 'b/c', kind: 'dm' } });
  await say('What is coming up?', { place: { space: 'a/b', channel: 'c', kind: 'dm' } });
  expect(promptText(model.requests.at(-1))).toContain('What is coming up?');
  expect(promptText(model.requests.at(-1))).not.toContain('Larkfield');
});

test('a post that throws comes again with the same key, and other callbacks cannot fail a turn', async () => {
  const keys: string[] = [];
  const fail = () => {
    throw new Error('down');
  };
  const post = ({ key }) => (keys.push(key) === 1 ? fail() : 'p1');
  const { say, log } = await embed({ platform: { post, notify: fail, showTyping: fail } });
  await say('Kofi, hello');
  expect(keys).toEqual([keys[0], keys[0]]);
  expect(log).toContainEqual(expect.objectContaining({ level: 'warn', event: 'postUnsure', cause: 'down' }));
});

test('closing loses nothing that was handed over, and refuses what comes later', async () => {
  const settings = { COTERIE_DATA_DIR: scratchFolder() };
  const first = await embed({ settings });
  void first.coterie.receive({ place, id: 'm1', author: dana, text: 'Kofi, hello' });
  await first.coterie.close();
  await expect(first.say('Hello?')).rejects.toThrow(/has been closed/);

  const second = await embed({ settings });
  await second.coterie.settled(place);
  expect([...first.posts, ...second.posts]).toHaveLength(1);
});

test('it leaves the process as it was, and opens a port only when asked', async () => {
  const shared = () => [{ ...process.env }, process.eventNames().map((name) => [name, process.listenerCount(name)])];
  const before = shared();
  const settings = { PORT: String(await freePort()) };
  const ready = () => fetch(`http://127.0.0.1:${settings.PORT}/readyz`);
  await (await embed({ settings })).say('Kofi, hello');
  await expect(ready()).rejects.toThrow();
  await embed({ settings, http: true });
  expect((await ready()).status).toBe(200);
  expect(shared()).toEqual(before);
});

test('a wrong argument is a UsageError that names it', async () => {
  const { coterie } = await embed();
  const platform = { name: 'desk', post: () => 'p', notify() {} };
  const wrong: [() => Promise<unknown>, RegExp][] = [
    [() => api.startCoterie({ platform: { ...platform, name: 'slack' } }), /platform\.name: is taken/],
    [() => api.startCoterie({ platform: { name: 'desk' } } as any), /platform\.post: must be a function/],
    [() => api.startCoterie({ platform, setings: {} } as any), /setings/],
    [() => api.startCoterie({ platform, settings: { PORT: 80 } } as any), /settings\.PORT: must be text/],
    [() => api.startCoterie({ platform, settings: { REDIS_URL: 'redis://localhost' } }), /MONGODB_URI/],
    [() => coterie.receive({ place, id: 7, author: dana, text: 'Hi' } as any), /message\.id/],
    [() => coterie.edit(place, 'm1', undefined as any), /^text/],
    [() => coterie.settled({ ...place, kind: 'secret' } as any), /place\.kind/],
  ];
  for (const [call, message] of wrong) {
    const error = await call().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(api.UsageError);
    expect((error as Error).message).toMatch(message);
  }
});

test('attachments are read when they come, in order, and one that cannot be gets a notice', async () => {
  const { coterie, model, notices, say } = await embed({
    settings: { COTERIE_VISION: 'on', COTERIE_CONTEXT_TOKENS: '32000' },
  });
  const attachments = [
    { name: 'menu.csv', mediaType: 'text/csv; charset=windows-1252', data: Buffer.from('caf\xe9;12', 'latin1') },
    { name: 'shop.png', data: await imageOf(8, 8) },
    { name: 'broken.png', data: Buffer.from('?') },
  ];
  void coterie.receive({ place, id: 'files', author: dana, text: '', attachments });
  await say('Ben, what do you make of those?');
  expect(promptText(model.requests.at(-1))).toMatch(/café;12.*data:image\/jpeg/s);
  expect(notices.map(({ text }) => text)).toContainEqual(expect.stringContaining('broken.png was not read'));

  const { files } = await coterie.runCommand({ place, actor: dana, line: 'privacy download' });
  expect(files[0]!.content).toMatch(/café;12.*data:image\/jpeg/s);
  await expect(say('Hi', { attachments: [{ name: 'a', data: 'text' as any }] })).rejects.toThrow('attachments.0.data');
});

test("a program's history reaches the prompt, but for what was erased, and a broken one loses no reply", async () => {
  const [sam, at] = [{ id: 'u2', name: 'Sam' }, new Date(Date.now() - 60_000)];
  const past = [
    { id: 'h1', author: sam, text: 'I am buying a food truck', at },
    { id: 'h2', author: { id: 'u3', name: 'Raj' }, text: 'Lunch is at noon', at },
  ];
  const history = ({ channel }) => (channel === place.channel ? past : [{ text: 'no id' }]);
  const { coterie, say, model, posts, log } = await embed({ platform: { history, heading: () => ({ name: 'food' }) } });
  await say('Ben, what do you think of what Sam said?');
  expect(promptText(model.requests.at(-1))).toMatch(/#food.*Sam: I am buying a food truck/s);

  await coterie.runCommand({ place, actor: sam, line: 'forget confirm' });
  await say('Ben, you rolled 23', { author: { id: 'b1', name: 'Dice' }, byBot: true });
  await say('Ben, does that hit?');
  expect(promptText(model.requests.at(-1))).toMatch(/Lunch is at noon.*Dice \(bot\): Ben, you rolled 23/s);
  expect(promptText(model.requests.at(-1))).not.toContain('truck');

  await say('Ben, hello?', { place: { ...place, channel: 'other' } });
  expect(posts).toHaveLength(3);
  expect(JSON.stringify(log)).toContain('history.0.id');
});

test("a program's tools are granted by name, have their arguments checked, and change nothing without a yes", async () => {
  const parameters = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };
  const order = { name: 'order', description: 'Finds one.', parameters, readOnly: true, execute: vi.fn(() => 'Sent.') };
  const refund = { name: 'refund', description: 'Pays back.', parameters, execute: vi.fn(async () => 'Paid.') };
  const { coterie, model, say, notices } = await embed({ tools: [order, refund] });
  await coterie.runCommand({ place, actor: { ...dana, admin: true }, line: 'persona edit ben tools:order, refund' });
  const results = willCall(model, ['order', { id: 7 }], ['order', { id: 'x' }], ['refund', { id: 7 }]);
  await say('Ben, refund my order');
  expect(results()).toEqual([
    expect.stringContaining('Sent.'),
    expect.stringContaining('Invalid'),
    expect.stringContaining('Not run yet'),
  ]);
  expect(order.execute.mock.calls).toMatchObject([[{ id: 7 }, { place, person: dana, persona: 'ben' }]]);
  expect(notices.some(({ text }) => text.includes('`refund`'))).toBe(true);
  expect(refund.execute).not.toHaveBeenCalled();
  await say('yes');
  expect(refund.execute).toHaveBeenCalledOnce();
});
