import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openBackend } from '../../src/app/backend.js';
import { EVENTS } from '../../src/domain/events.js';
import { HOUR } from '../../src/domain/time.js';
import { createMonitor } from '../../src/infra/monitor/monitor.js';
import type { Store } from '../../src/store/store.js';
import { packagePath } from '../../src/util/package.js';
import { embeddedSettings, storeAt } from '../store/fixtures.js';

let logged: string[];

beforeEach(() => {
  logged = [];
  vi.spyOn(process.stderr, 'write').mockImplementation((line) => logged.push(String(line)) > 0);
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe('the log', () => {
  test('is JSON with a stable code, at the chosen level and above', () => {
    const monitor = createMonitor({ level: 'info', format: 'json' });
    monitor.event('messageSaved');
    monitor.event('decided', { turn: 't1', source: 'address' });
    expect(logged.map((line) => JSON.parse(line))).toEqual([
      {
        level: 'info',
        time: expect.stringMatching(/^\d{4}-.*Z$/),
        code: 20620,
        event: 'decided',
        msg: EVENTS.decided.text,
        turn: 't1',
        source: 'address',
      },
    ]);
  });

  test('in plain form is one line, with no control characters', () => {
    createMonitor({ level: 'warn', format: 'plain' }).event('modelFailed', { cause: 'a\n\u001b[2Jb', ms: 5 });
    expect(logged).toEqual([`warn: ${EVENTS.modelFailed.text}: a [2Jb (ms=5)\n`]);
  });

  test('has each of its events in the manual', () => {
    const rows = readFileSync(packagePath('docs/operating.md'), 'utf8').match(/^\| 20\d{3} .*\|/gm);
    const events = Object.entries(EVENTS).sort(([, a], [, b]) => a.code - b.code);
    expect(rows).toEqual(
      events.map(([name, { code, level, text }]) => `| ${code} | \`${name}\` | ${level} | ${text} |`),
    );
  });

  test('gives no two events the same code', () => {
    const codes = Object.values(EVENTS).map((event) => event.code);
    expect(new Set(codes).size).toBe(codes.length);
  });
});

test('metrics follow the events whatever the log level, and drop the gauges whose source is down', async () => {
  const monitor = createMonitor({ level: 'silent', format: 'json' });
  const backend = await openBackend(embeddedSettings(), monitor);
  onTestFinished(() => backend.close());
  const failure = { queue: 'turns', key: 'k', attempts: 5, firstAt: 0, retryAt: 0, error: '' };
  await backend.store.failures.put({ ...failure, id: 'a', setAside: true }, { ...failure, id: 'b', setAside: false });
  await backend.jobs.add('turns', 'k');
  monitor.event('decided', { source: 'address' });
  monitor.event('modelCalled', { purpose: 'reply', ms: 1500, tokens: 40 });
  monitor.event('modelCalled', { purpose: 'reply', ms: Number.NaN, tokens: -1 });
  monitor.event('replyPosted', { platform: 'discord', ms: 250 });
  monitor.event('predictionChecked', { hit: true });

  const scrape = () => monitor.metrics({ ...backend, queues: ['turns'] });
  expect((await scrape()).split('\n')).toEqual(
    expect.arrayContaining([
      'coterie_events_total{event="modelCalled"} 2',
      'coterie_events_total{event="jobSetAside"} 0',
      'coterie_decisions_total{source="address"} 1',
      'coterie_model_seconds_sum{purpose="reply"} 1.5',
      'coterie_model_tokens_total{purpose="reply"} 40',
      'coterie_reply_seconds_sum{platform="discord"} 0.25',
      'coterie_predictions_total{result="hit"} 1',
      'coterie_queue_depth{queue="turns"} 1',
      'coterie_jobs_set_aside{queue="turns"} 1',
    ]),
  );
  await backend.close();
  expect(await scrape()).not.toMatch(/^coterie_(queue_depth|jobs_set_aside)/m);
  expect(logged).toEqual([]);
});

describe('alerts', () => {
  function alerting(store: Store, sent: string[], ...firstSinks: (() => Promise<void>)[]) {
    const monitor = createMonitor({ level: 'warn', format: 'json' });
    monitor.sendAlertsTo({ store, sinks: [...firstSinks, async (text) => void sent.push(text)] });
    return (cause: string, text: string) => {
      monitor.alert(cause, text);
      return monitor.flush();
    };
  }

  test('go out once an hour for each cause, over all processes', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const store = await storeAt(embeddedSettings());
    const sent: string[] = [];
    const processes = [alerting(store, sent), alerting(store, sent)];
    const raise = (cause: string, text: string) => Promise.all(processes.map((alert) => alert(cause, text)));
    await raise('model', 'first');
    vi.advanceTimersByTime(HOUR - 1);
    await raise('model', 'too soon');
    await raise('queue', 'another cause');
    vi.advanceTimersByTime(1);
    await raise('model', 'an hour later');
    vi.setSystemTime(Date.now() - 5 * HOUR);
    await raise('model', 'the clock is put back');
    expect(sent).toEqual(['first', 'another cause', 'an hour later', 'the clock is put back']);
  });

  test('go out, once, while the store is down and another sink fails', async () => {
    const store = await storeAt(embeddedSettings());
    await store.database.close();
    const sent: string[] = [];
    const alert = alerting(store, sent, () => Promise.reject(new Error('no route')));
    await alert('store', 'The store is down');
    await alert('store', 'The store is still down');
    expect(sent).toEqual(['The store is down']);
    expect(logged.map((line) => JSON.parse(line))).toMatchObject([
      { event: 'alert', cause: 'The store is down' },
      { event: 'alertFailed', cause: 'no route' },
    ]);
  });
});
