import { expect, test } from 'vitest';
import { createLanes } from '../src/util/async.js';

test('a lane keeps its order through a failure, and holds up no other', async () => {
  const lanes = createLanes();
  const done: string[] = [];
  let fail = (_error: Error) => {};
  const first = lanes.run('a', () => new Promise((_, reject) => (fail = reject)));
  void lanes.run('a', async () => done.push('a'));
  await lanes.run('b', async () => done.push('b'));
  expect(done).toEqual(['b']);

  const drained = lanes.drain();
  fail(new Error('no'));
  await expect(first).rejects.toThrow('no');
  await drained;
  expect(done).toEqual(['b', 'a']);
});
