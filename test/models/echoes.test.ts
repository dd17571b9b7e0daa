import { expect, test } from 'vitest';
import { findEchoes, notToCopy } from '../../src/infra/local-model/echoes.js';

test('only a token that would extend three copied ones is an echo', () => {
  const echoes = findEchoes([
    [1, 2, 3, 4, 5],
    [1, 2, 3, 9],
  ]);
  expect(echoes([7, 1, 2, 3])).toEqual([4, 9]);
  expect(echoes([2, 3])).toEqual([]);
  expect(echoes([3, 4, 5])).toEqual([]);
});

test("replies are not to be copied, but the person's words and figures may be", () => {
  const messages = [
    { role: 'assistant', content: 'Save 1,200 first' },
    { role: 'user', content: '(Ben said: "Go slowly")\nMy dog is Rex' },
  ] as const;
  expect(notToCopy([...messages])).toEqual(['Save ', ' first', 'Go slowly']);
});
