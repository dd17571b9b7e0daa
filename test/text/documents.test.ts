import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/domain/limits.js';
import { readDocument } from '../../src/text/documents.js';
import { pdfOf } from '../support/files.js';

describe('text', () => {
  test.each([
    ['text/csv; charset=Windows-1252', Buffer.from('caf\xe9;\x8012', 'latin1')],
    ['text/plain; charset=UTF-8-SIG', Buffer.from('\uFEFFcafé;€12')],
    ['text/plain; charset="utf-16"', Buffer.from('\uFEFFcafé;€12', 'utf16le')],
    [undefined, Buffer.from('café;€12')],
  ])('is decoded as %s declares', async (mediaType, bytes) => {
    expect(await readDocument(bytes, { mediaType })).toEqual({ text: 'café;€12' });
  });

  test.each([
    ['text/plain', Buffer.from('caf\xe9', 'latin1'), 'not valid UTF-8'],
    ['text/plain', Buffer.from('cafe', 'utf16le'), 'not valid UTF-8'],
    ['text/plain; charset=klingon', Buffer.from('cafe'), 'not valid UTF-8'],
    ['text/plain', new Uint8Array(LIMITS.fileBytes + 1), 'limit of 25 MB'],
  ])('that cannot be read is reported, never garbled (%#)', async (mediaType, bytes, cause) => {
    await expect(readDocument(bytes, { mediaType })).rejects.toThrow(cause);
  });
});

describe('a PDF', () => {
  const read = (bytes: Uint8Array) => readDocument(bytes, { name: 'LEASE.PDF' });

  test('is read page by page', async () => {
    const pdf = pdfOf([['Lease (draft)', 'Café on Elm Street'], ['Rent: 900']]);
    expect(await read(pdf)).toEqual({ text: 'Lease (draft)\nCafé on Elm Street\fRent: 900', pages: 2 });
  });

  test('that is damaged, a scan or too long is refused with the cause', async () => {
    await Promise.all([
      expect(read(Buffer.from('<html>'))).rejects.toThrow('damaged'),
      expect(read(pdfOf([[]]))).rejects.toThrow('no text'),
      expect(read(pdfOf(Array(2001).fill([])))).rejects.toThrow('2,000 pages'),
    ]);
  });
});
