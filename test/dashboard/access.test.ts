import { once } from 'node:events';
import { get } from 'node:http';
import { describe, expect, test, vi } from 'vitest';
import { READS, UPLOADS, WRITES } from '../../src/dashboard/api.js';
import { UnavailableError } from '../../src/domain/errors.js';
import { HOUR, MINUTE } from '../../src/domain/time.js';
import { expire } from '../../src/privacy/retention.js';
import { GENERAL, setStage, virtualClock } from '../support/stage.js';
import { client, ELSEWHERE, serve, setDashboard, signInWith, tokenIn } from './rig.js';

describe('a sign-in link', () => {
  test('is for admins only', async () => {
    const { link, store } = await setDashboard();
    expect(await link(GENERAL, 'Dana')).toContain('is for admins');
    expect(await store.passes.count({})).toBe(0);
  });

  test('outlasts a preview, and then signs in one of several who race for it', async () => {
    const { link, origin, stranger } = await setDashboard();
    const token = tokenIn(await link());
    for (const method of ['GET', 'HEAD']) {
      expect((await fetch(`${origin}/#/sign-in/${token}`, { method })).status).toBe(200);
      expect((await stranger.call(`sign-in?token=${token}`, { method })).status).toBe(401);
    }
    const tries = await Promise.all([1, 2, 3, 4].map(() => stranger.post('sign-in', { token })));
    expect(tries.map(({ status }) => status).sort()).toEqual([200, 410, 410, 410]);
  });

  test('is no session, and is stored only as a hash, as its session is', async () => {
    const { link, signIn, origin, store } = await setDashboard();
    const [name, session] = (await signIn()).cookie.split('=');
    const token = tokenIn(await link());
    expect((await client(origin, `${name}=${token}`).get('session')).status).toBe(401);
    expect((await client(origin).post('sign-in', { token: session })).status).toBe(410);
    const rows = await store.passes.find({});
    expect(rows).toHaveLength(2);
    expect(JSON.stringify(rows)).not.toMatch(new RegExp(`${token}|${session}`));
  });

  test('expires after ten minutes and a session after eight hours, and both are then deleted', async () => {
    const clock = virtualClock();
    const { link, signIn, stranger, core, store } = await setDashboard({ clock });
    const [token, admin] = [tokenIn(await link()), await signIn()];
    clock.time += 10 * MINUTE;
    expect((await stranger.post('sign-in', { token })).status).toBe(410);
    expect((await admin.get('session')).body).toMatchObject({ name: 'Admin', space: GENERAL.space });
    clock.time += 8 * HOUR;
    expect((await admin.get('session')).status).toBe(401);
    await expire(core);
    expect(await store.passes.count({})).toBe(0);
  });

  test('is honoured by another process, and so are its session and its sign-out', async () => {
    const first = await setDashboard();
    const second = await serve(await setStage({ env: { COTERIE_DATA_DIR: first.folder } }));
    const there = await signInWith(second.origin, await first.link());
    expect((await client(first.origin, there.cookie).post('sign-out')).headers.get('set-cookie')).toMatch('Max-Age=0');
    expect((await there.get('session')).status).toBe(401);
  });
});

describe('a session', () => {
  test('is needed for everything but the page itself', async () => {
    const { stranger } = await setDashboard();
    const reads = [...Object.keys(READS), 'avatar', 'chat/events'].map((name) => stranger.get(name));
    const writes = Object.keys({ ...WRITES, ...UPLOADS }).map((name) => stranger.post(name));
    expect(new Set((await Promise.all([...reads, ...writes])).map(({ status }) => status))).toEqual(new Set([401]));
  });

  test.each([
    ['space remove-admin dana', 'Admin'],
    ['budget ignore dana', 'Admin'],
    ['forget confirm', 'Dana'],
  ])("of a named admin ends on '%s'", async (line, by) => {
    const { run, signIn } = await setDashboard();
    await run('space add-admin dana', { by: 'Admin' });
    const dana = await signIn(GENERAL, 'Dana');
    expect((await dana.get('session')).status).toBe(200);
    await run(line, { by });
    expect((await dana.get('session')).status).toBe(401);
  });

  test('ends when the operator stops serving the space', async () => {
    const { core, signIn } = await setDashboard();
    const admin = await signIn();
    core.policy.spaces = ['other'];
    expect((await admin.get('session')).status).toBe(401);
  });

  test('for one space is refused to a page that still shows another', async () => {
    const { signIn } = await setDashboard();
    const admin = await signIn(ELSEWHERE);
    const mute = (space: string) =>
      admin.post('changePersona', { persona: 'aris', change: 'mute' }, { 'coterie-space': encodeURIComponent(space) });
    expect([(await mute(GENERAL.space)).status, (await mute(ELSEWHERE.space)).status]).toEqual([403, 200]);
  });
});

describe('the server', () => {
  const COTERIE_PUBLIC_URL = 'https://bots.example.com/coterie';

  test('links to the public address, and keeps the cookie from scripts, other sites and plain HTTP', async () => {
    const { link, stranger } = await setDashboard({ env: { COTERIE_PUBLIC_URL } });
    const text = await link();
    expect(text).toContain(`${COTERIE_PUBLIC_URL}/#/sign-in/`);
    const { headers } = await stranger.post(
      'sign-in',
      { token: tokenIn(text) },
      { origin: 'https://bots.example.com' },
    );
    expect(headers.get('set-cookie')).toMatch(/^coterie-\w+=\w+; Max-Age=28800; HttpOnly; Secure; SameSite=Strict$/);
  });

  test('answers only under its own names', async () => {
    const { origin } = await setDashboard({ env: { COTERIE_PUBLIC_URL } });
    async function statusFor(host: string, path = '/') {
      const [response] = await once(get(origin + path, { headers: { host } }), 'response');
      return response.resume().statusCode;
    }
    for (const host of ['bots.example.com', 'localhost:8080', '[::1]:3000']) expect(await statusFor(host)).toBe(200);
    for (const host of ['other.example', 'localhost.other.example', '127.0.0.1.other.example']) {
      expect([await statusFor(host), await statusFor(host, '/api/session')]).toEqual([421, 421]);
    }
    expect(await statusFor('other.example', '/healthz')).toBe(200);
  });

  test.each(['https://other.example', 'http://127.0.0.1:1', 'null', ''])('refuses a change from %j', async (origin) => {
    const { signIn, store } = await setDashboard();
    const admin = await signIn();
    expect((await admin.post('changePersona', { persona: 'aris', change: 'mute' }, { origin })).status).toBe(403);
    expect(await store.spaces.get(GENERAL.space)).toBeUndefined();
  });

  test('allows no inline script, no framing and nothing from elsewhere', async () => {
    const { origin } = await setDashboard();
    const policy = (await fetch(origin)).headers.get('content-security-policy');
    expect(policy).toMatch(/default-src 'none';script-src 'self';.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|https?:|\*/);
  });

  test('names the limit that a body or a run of sign-ins is over', async () => {
    const { signIn, stranger } = await setDashboard();
    const admin = await signIn();
    expect(await admin.upload('importPlaybooks', { name: 'a.yaml' }, '#'.repeat(300_000))).toMatchObject({
      status: 413,
      body: { error: expect.stringContaining('256 KB') },
    });
    expect((await admin.post('preview', { text: 'a'.repeat(1_100_000) })).status).toBe(413);
    for (let tries = 1; tries < 20; tries++) await stranger.post('sign-in', { token: 'guess' });
    expect(await stranger.post('sign-in', { token: 'guess' })).toMatchObject({
      status: 429,
      body: { error: expect.stringContaining('20 requests a minute') },
    });
    expect((await admin.get('session')).status).toBe(200);
  });

  test('turns down malformed input to each route, and never fails on it', async () => {
    const { signIn, events } = await setDashboard();
    const admin = await signIn();
    const headers = { 'content-type': 'application/json' };
    for (const name of Object.keys({ ...WRITES, ...UPLOADS })) {
      for (const body of ['', '{', '[]', '{"cast":{"gt":""},"channel":{"in":[]}}']) {
        expect((await admin.call(name, { method: 'POST', headers, body })).status, name).toBe(400);
      }
    }
    expect((await admin.get('overview', { cast: 'nobody' })).status).toBe(404);
    expect((await admin.get('decisions', { before: 'soon' })).status).toBe(400);
    expect(events.filter(({ name }) => name === 'dashboardFailed')).toEqual([]);
  });

  test('says that the database is down, without saying where it is', async () => {
    const { signIn, store } = await setDashboard();
    const admin = await signIn();
    vi.spyOn(store.passes, 'get').mockRejectedValueOnce(new UnavailableError('db.internal is down'));
    const { status, body } = await admin.get('session');
    expect([status, body.error.includes('db.internal')]).toEqual([503, false]);
  });
});
