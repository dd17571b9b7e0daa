import { describe, expect, test } from 'vitest';
import { check } from '../../bench/faults/check.js';
import { runLoad } from '../../bench/faults/load.js';
import { runFaults } from '../../bench/faults/run.js';
import { MINUTE } from '../../src/domain/time.js';

describe('the checker', () => {
  const questions = [1, 2, 1].map((parts, number) => ({ number, parts, channel: 'a', user: 'bob', persona: 'Kofi' }));
  const post = (mark: string, by = 'Kofi Mensah', channel = 'a') => {
    const [number, part] = mark.split('.');
    return { channel, by, text: `Item ${number}, part ${part}. Words.`, at: 0 };
  };
  const posts = (marks: string) => marks.split(' ').map((mark) => post(mark));

  test.each([
    ['a clean record', posts('0.0 1.0 1.1 2.0'), {}],
    ['a missing answer', posts('1.0 1.1 2.0'), { lost: [0] }],
    ['a missing part', posts('0.0 1.0 2.0'), { lost: [1] }],
    ['an answer by someone else', [...posts('0.0 1.0 1.1'), post('2.0', 'Maya Chen')], { lost: [2] }],
    ['an answer somewhere else', [...posts('0.0 1.0 1.1'), post('2.0', 'Kofi Mensah', 'b')], { lost: [2] }],
    ['a late double', posts('0.0 1.0 1.1 2.0 0.0'), { doubled: [0] }],
    ['swapped answers', posts('1.0 1.1 0.0 2.0'), { outOfOrder: [0] }],
    ['swapped parts', posts('0.0 1.1 1.0 2.0'), { outOfOrder: [1] }],
  ])('judges %s', (_, record, wrong) => {
    expect(check(questions, record)).toMatchObject({ lost: [], doubled: [], outOfOrder: [], ...wrong });
  });
});

test.concurrent.for([
  { platform: 'discord', backend: 'servers', blow: 'MongoDB killed and restarted' },
  { platform: 'slack', backend: 'embedded', blow: 'kill -9, the one process' },
] as const)(
  'under fire, $platform on the $backend back end answers every question once and in order',
  { timeout: 5 * MINUTE },
  async ({ platform, backend, blow }, { expect }) => {
    const report = await runFaults({ platform, backend, seed: 1, questions: 100, channels: 8, seconds: 12 });
    expect(report).toMatchObject({ lost: [], doubled: [], outOfOrder: [], crashes: [], hits: { [blow]: 1 } });
    expect(report.hits['platform 502']).toBeGreaterThan(0);
    expect(report.grown).toBeGreaterThan(0);
  },
);

test.for([
  { platform: 'discord', backend: 'embedded' },
  { platform: 'slack', backend: 'embedded' },
  { platform: 'discord', backend: 'servers' },
] as const)('under load, $platform on the $backend back end misses no command', async ({ platform, backend }) => {
  const none = { missed: 0 };
  expect(await runLoad(platform, backend)).toMatchObject({ backlog: none, download: none, erasure: none, alerts: [] });
});
