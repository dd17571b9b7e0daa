import { expect, it } from 'vitest';
import { passagesOf } from '../../src/cast/passages.js';
import { describeDocuments } from './documents.js';

describeDocuments(() => ({}));

it.each(['\n', '\r\n', '\r', '  \n'])('finds the headings of a document whose lines end in %j', (end) => {
  expect(passagesOf('a.md', ['# Leave', '28 days'].join(end))).toMatchObject([{ title: 'Leave', text: '28 days' }]);
});
