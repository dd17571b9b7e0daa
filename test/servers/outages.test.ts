import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createConnection } from 'mongoose';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openBackend } from '../../src/app/backend.js';
import { readSettings } from '../../src/app/settings.js';
import { UnavailableError, UsageError } from '../../src/domain/errors.js';
import { heldWorker } from '../contracts/jobs.js';
import { useServers } from '../support/backends.js';
import { freePort, startMongo, startRedis } from '../support/servers.js';

const { mongo, redis } = await useServers();

const environment = { MONGODB_URI: mongo.url, REDIS_URL: redis.url };
const mark = (id: string) => ({ id, at: 0, expiresAt: null });
const failureOf = (call: Promise<unknown>) =>
  call.then(
    () => undefined,
    (error) => error,
  );
const recovered = (ping: () => Promise<void>) => expect.poll(() => failureOf(ping())).toBeUndefined();

async function open(changes = {}) {
  const backend = await openBackend(readSettings({ ...environment, ...changes }), { event() {}, alert() {} });
  onTestFinished(() => backend.close());
  return backend;
}

async function expectUnavailable(calls: Promise<unknown>[]) {
  for (const failure of await Promise.all(calls.map(failureOf))) expect(failure).toBeInstanceOf(UnavailableError);
}

describe('at the start', () => {
  async function expectRefusal(changes: object, kind: unknown, advice: RegExp) {
    const failure = await failureOf(open(changes));
    expect(failure).toBeInstanceOf(kind);
    expect(failure.message).toMatch(advice);
    expect(failure.message).not.toMatch(/s3cret/);
  }

  test('a server that is down is named', async () => {
    const host = `user:s3cret@127.0.0.1:${await freePort()}`;
    await expectRefusal({ MONGODB_URI: `mongodb://${host}` }, UnavailableError, /^MongoDB at 127.*MONGODB_URI/);
    await expectRefusal({ REDIS_URL: `redis://${host}` }, UnavailableError, /^Redis at 127.*REDIS_URL/);
  });

  test('ports that are swapped do not hang', async () => {
    await expectRefusal({ MONGODB_URI: `mongodb://127.0.0.1:${redis.port}` }, UnavailableError, /MONGODB_URI/);
    await expectRefusal({ REDIS_URL: `redis://127.0.0.1:${mongo.port}` }, UnavailableError, /REDIS_URL/);
  });

  test.each([
    ['MONGODB_URI', `mongodb://user:s3cret/s3cret@127.0.0.1:${mongo.port}`],
    ['MONGODB_URI', `mongodb://user:s3cret%@127.0.0.1:${mongo.port}`],
    ['MONGODB_URI', 'mongodb://user:s3cret@127.0.0.1:port'],
    ['MONGODB_URI', 'mongodb://user:s3cret/coterie'],
    ['MONGODB_URI', `${mongo.url}/coterie?pasword=s3cret`],
    ['REDIS_URL', `redis://:s3cret#s3cret@127.0.0.1:${redis.port}`],
    ['REDIS_URL', `${redis.url}/coterie`],
    ['REDIS_URL', `${redis.url}/99`],
  ])('a malformed %s is a wrong setting (%#)', (name, value) =>
    expectRefusal({ [name]: value }, UsageError, new RegExp(name)),
  );

  test('wrong or missing credentials are wrong settings', async () => {
    const [guardedMongo, guardedRedis] = await Promise.all([
      startMongo(['--auth']),
      startRedis(['--requirepass', '100%right']),
    ]);
    onTestFinished(() => Promise.all([guardedMongo.stop(), guardedRedis.stop()]).then());
    for (const login of ['', 'user:s3cret@']) {
      await expectRefusal({ MONGODB_URI: guardedMongo.url.replace('//', `//${login}`) }, UsageError, /refused access/);
      await expectRefusal({ REDIS_URL: guardedRedis.url.replace('//', `//${login}`) }, UsageError, /refused access/);
    }
    await (await open({ REDIS_URL: guardedRedis.url.replace('//', '//:100%right@') })).jobs.ping();
  });
});

describe('MongoDB', () => {
  test.each([
    ['a restart', 'SIGTERM'],
    ['a crash', 'SIGKILL'],
  ] as const)('no confirmed write is lost in %s, and calls fail as unavailable meanwhile', async (_, signal) => {
    // As in the addresses that people copy from elsewhere.
    const MONGODB_URI = `${mongo.url}/${signal}?retryWrites=true&w=majority`;
    const { marks, tallies, database } = (await open({ MONGODB_URI })).store;
    const confirmed: string[] = [];
    const writing = async () => {
      for (let n = 0; await marks.insert(mark(`${n}`)); n++) confirmed.push(`${n}`);
    };
    const stopped = expectUnavailable([writing()]);
    await expect.poll(() => confirmed.length).toBeGreaterThan(20);
    await mongo.kill(signal);
    await stopped;
    await expectUnavailable([
      database.ping(),
      marks.find({}),
      marks.put(mark('a'), mark('b')),
      marks.patch({ id: 'a' }, { at: 1 }),
      tallies.tally({ id: 't', expiresAt: null }, { n: 1 }),
    ]);
    await mongo.restart();
    await recovered(database.ping);
    expect(await marks.count({ id: { in: confirmed } })).toBe(confirmed.length);
  });

  test('on a replica set, a write that only the primary has is not confirmed, and an election loses none', async () => {
    const members = await Promise.all([0, 1, 2].map(() => startMongo(['--replSet', 'coterie'])));
    onTestFinished(() => Promise.all(members.map((member) => member.stop())).then());
    const hosts = members.map(({ port }) => `127.0.0.1:${port}`);
    const admin = await createConnection(`${members[0]!.url}/admin?directConnection=true`).asPromise();
    const config = { _id: 'coterie', members: hosts.map((host, _id) => ({ _id, host, priority: _id ? 1 : 2 })) };
    await admin.db!.command({ replSetInitiate: { ...config, settings: { electionTimeoutMillis: 3000 } } });
    const isPrimary = async () => (await admin.db!.command({ hello: 1 })).isWritablePrimary;
    await expect.poll(isPrimary, { timeout: 60_000 }).toBe(true);
    await admin.close();

    const { marks } = (await open({ MONGODB_URI: `mongodb://${hosts}/election?replicaSet=coterie` })).store;
    await marks.insert(mark('before'));
    const thaws = members.slice(1).map((member) => member.freeze());
    await expectUnavailable([marks.insert(mark('alone'))]);
    await members[0]!.kill();
    for (const thaw of thaws) thaw();
    await expect.poll(() => failureOf(marks.put(mark('after'))), { timeout: 60_000 }).toBeUndefined();
    expect(await marks.count({ id: { in: ['before', 'after'] } })).toBe(2);
  }, 180_000);

  test('a server that goes silent does not hold calls for ever', async () => {
    const { marks, database } = (await open()).store;
    const thaw = mongo.freeze();
    await expectUnavailable([marks.get('a'), marks.put(mark('a')), database.ping()]).finally(thaw);
    await recovered(database.ping);
  });
});

describe('Redis', () => {
  test.each([
    ['emptied', () => redis.flush()],
    ['restarted', () => redis.restart()],
  ])(
    'after it is %s, a key that was running or waiting can run again, though not twice at once',
    async (name, lose) => {
      const { jobs } = await open();
      const worker = heldWorker(jobs, 3, name);
      await jobs.add(name, 'running');
      await expect.poll(() => worker.started).toEqual(['running']);
      await jobs.add(name, 'running');
      await lose();
      await recovered(jobs.ping);
      await jobs.add(name, 'running');
      await jobs.add(name, 'new');
      await expect.poll(() => worker.started).toEqual(['running', 'new']);
      worker.release();
      await expect.poll(() => jobs.depth(name)).toBe(0);
      expect(worker.started).toEqual(['running', 'new', 'running']);
    },
  );

  test('while it is down or silent calls fail, and a worker that was started meanwhile works afterwards', async () => {
    const { jobs } = await open();
    const thaw = redis.freeze();
    await expectUnavailable([jobs.add('q', 'a'), jobs.depth('q'), jobs.ping()]).finally(thaw);
    await redis.kill();
    await expectUnavailable([jobs.add('q', 'a'), jobs.depth('unused'), jobs.ping()]);
    const worker = heldWorker(jobs, 1, 'unused');
    worker.release();
    await redis.restart();
    await recovered(() => jobs.add('unused', 'after'));
    await expect.poll(() => worker.started).toEqual(['after']);
  });
});

test('a process can close and exit by itself while both servers are down', async () => {
  const script = `
    import { openBackend } from './src/app/backend.js';
    const backend = await openBackend(process.env, { event() {}, alert() {} });
    const told = new Promise((resolve) => process.stdin.resume().on('end', resolve));
    backend.jobs.work('exit', 2, () => (console.log('running'), told));
    await backend.store.marks.get('a');
    await backend.jobs.add('exit', 'a');
    await told;
    await backend.close();`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
    env: environment,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  await Promise.all([mongo.kill(), redis.kill()]);
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});
