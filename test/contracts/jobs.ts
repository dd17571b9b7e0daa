import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { type Backend, openBackend } from '../../src/app/backend.js';
import { readSettings } from '../../src/app/settings.js';
import type { Jobs } from '../../src/ports/jobs.js';

/** Records the keys that start, and holds each run until `release`. */
export function heldWorker(jobs: Jobs, concurrency = 1, queue = 'q') {
  const started: string[] = [];
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  jobs.work(queue, concurrency, (key) => {
    started.push(key);
    return released;
  });
  return { started, release };
}

/** `fresh` gives the settings of a back end whose queues are empty. */
export function jobsContract(fresh: () => Promise<Record<string, string>>) {
  let environment: Record<string, string>;
  let opened: Backend[];
  let jobs: Jobs;

  async function open() {
    opened.push(await openBackend(readSettings(environment), { event() {}, alert() {} }));
    return opened.at(-1)!.jobs;
  }
  const drained = (through = jobs) => expect.poll(() => through.depth('q')).toBe(0);

  beforeEach(async () => {
    environment = await fresh();
    opened = [];
    jobs = await open();
  });
  afterEach(() => Promise.all(opened.map((backend) => backend.close())));

  test('runs each waiting key once, in order, with the backlog last', async () => {
    await jobs.ping();
    await jobs.add('q', 'late', { backlog: true });
    await jobs.add('q', 'later', { backlog: true });
    for (const key of ['a', 'b', 'a', 'c']) await jobs.add('q', key);
    expect(await jobs.depth('q')).toBe(5);
    const worker = heldWorker(jobs);
    worker.release();
    await drained();
    expect(worker.started).toEqual(['a', 'b', 'c', 'late', 'later']);
  });

  test('takes any text as a key, and keeps queues apart', async () => {
    const keys = ['discord:1:2', 'discord_1_2', '7', '', 'a\0b', '陈🎲\ud800', '{"a":1}'];
    await jobs.add('q', '7');
    for (const key of keys) await jobs.add('other:queue', key);
    const worker = heldWorker(jobs, 1, 'other:queue');
    worker.release();
    await expect.poll(() => worker.started).toEqual(keys);
    expect(await jobs.depth('q')).toBe(1);
  });

  test('a key that is added while it runs gets one more run, afterwards', async () => {
    const worker = heldWorker(jobs, 3);
    await jobs.add('q', 'a');
    await expect.poll(() => worker.started).toEqual(['a']);
    for (const key of ['a', 'a', 'b']) await jobs.add('q', key);
    await expect.poll(() => worker.started).toEqual(['a', 'b']);
    worker.release();
    await drained();
    expect(worker.started).toEqual(['a', 'b', 'a']);
  });

  test('a job that puts itself in the backlog lets newer ones go first', async () => {
    const started: string[] = [];
    jobs.work('q', 1, async (key) => {
      if (started.push(key) > 1) return;
      await jobs.add('q', key, { backlog: true });
      await jobs.add('q', 'newer');
    });
    await jobs.add('q', 'busy');
    await expect.poll(() => started).toEqual(['busy', 'newer', 'busy']);
  });

  test('two workers share a queue, each within its concurrency', async () => {
    const workers = [heldWorker(jobs, 2), heldWorker(await open(), 2)];
    const producer = await open();
    for (const key of 'abcdef') await producer.add('q', key);
    await expect.poll(() => workers.map((worker) => worker.started.length)).toEqual([2, 2]);
    expect(await jobs.depth('q')).toBe(6);
    for (const worker of workers) worker.release();
    await drained();
    expect(workers.flatMap((worker) => worker.started).sort()).toEqual([...'abcdef']);
  });

  test('under load, a key never runs twice at once and no wake-up is missed', async () => {
    const [wanted, seen, running] = [new Map(), new Map(), new Set()];
    let overlaps = 0;
    for (const each of [jobs, await open()]) {
      each.work('q', 4, async (key) => {
        if (running.has(key)) overlaps++;
        running.add(key);
        seen.set(key, wanted.get(key));
        await each.ping();
        running.delete(key);
      });
    }
    for (let n = 0; n < 300; n++) {
      wanted.set(`k${n % 7}`, n);
      await jobs.add('q', `k${n % 7}`);
      await new Promise(setImmediate);
    }
    await drained();
    expect({ overlaps, seen }).toEqual({ overlaps: 0, seen: wanted });
  });

  test('close waits for the running job, and leaves the others for the next process', async () => {
    const next = await open();
    const worker = heldWorker(jobs, 2);
    await jobs.add('q', 'running');
    await expect.poll(() => worker.started).toEqual(['running']);
    let closed = false;
    const closing = jobs.close().then(() => {
      closed = true;
    });
    await jobs.add('q', 'waiting');
    const successor = heldWorker(next);
    successor.release();
    await expect.poll(() => successor.started).toEqual(['waiting']);
    expect(closed).toBe(false);
    worker.release();
    await closing;
    await drained(next);
    expect([worker.started, successor.started]).toEqual([['running'], ['waiting']]);
  });

  test('the job of a killed process runs again, each time, and a long job of a live one does not', async () => {
    const patient = heldWorker(jobs, 1);
    await jobs.add('q', 'long');
    await expect.poll(() => patient.started).toEqual(['long']);
    await jobs.add('q', 'doomed');
    for (let deaths = 0; deaths < 2; deaths++) {
      const child = spawn(process.execPath, ['--import', 'tsx', 'test/contracts/jobs-process.ts'], {
        env: environment,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const [output] = await once(child.stdout, 'data').finally(() => child.kill('SIGKILL'));
      expect(String(output)).toBe('doomed\n');
    }
    const survivor = heldWorker(await open(), 2);
    survivor.release();
    await expect.poll(() => survivor.started).toEqual(['doomed']);
    patient.release();
    await drained();
  }, 120_000);
}
