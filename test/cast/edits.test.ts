import { describe, expect, it } from 'vitest';
import { loadCast } from '../../src/cast/load.js';
import { findPersona } from '../../src/cast/names.js';
import { applyEdits, checkEdits } from '../../src/cast/personas.js';
import { UsageError } from '../../src/domain/errors.js';
import type { PersonaEdit } from '../../src/domain/space.js';

const cast = await loadCast('friends');
const added = (count: number) =>
  Array.from({ length: count }, (_, n) => ({ id: `p${n}`, name: `P${n}`, voice: 'Brief.' }));

describe('applyEdits', () => {
  it('returns the same cast when there are none', () => {
    expect(applyEdits(cast, [])).toBe(cast);
  });

  it('changes only what an edit sets, and only for that space', () => {
    const url = 'https://example.com/a.png';
    const edited = applyEdits(cast, [
      { id: 'aris', aliases: ['Doc'], talkativeness: 0, avatarUrl: url, name: undefined },
    ]);
    const changes = { aliases: ['Doc'], talkativeness: 0, avatar: { url }, source: 'space' };
    expect(findPersona(edited, 'doc')).toEqual({ ...findPersona(cast, 'aris'), ...changes });
    expect(findPersona(cast, 'doc')).toBeUndefined();
  });

  it('adds a persona that has a name and a voice', () => {
    expect(applyEdits(cast, added(1)).personas.at(-1)).toMatchObject({ id: 'p0', safe: true, source: 'space' });
  });

  it('passes over edits that cannot apply', () => {
    expect(
      applyEdits(cast, [
        { id: 'gone', muted: true },
        { id: 'ben', name: 'Clyde' },
      ]),
    ).toEqual(cast);
  });
});

describe('checkEdits', () => {
  it.each<[PersonaEdit[], RegExp]>([
    [[{ id: 'ben', name: 'Discordia' }], /name of "ben".*Discord refuses/],
    [[{ id: 'ben', name: ' ' }], /letter or digit/],
    [[{ id: 'ben', voice: '' }], /voice of "ben" is empty/],
    [[{ id: 'ben', voice: 'x'.repeat(300_000) }], /256 KB/],
    [[{ id: 'ben', talkativeness: 2 }], /from 0 to 1/],
    [[{ id: 'ben', avatarUrl: 'ben.png' }], /avatar of "ben" must be a web address/],
    [[{ id: 'ben', aliases: ['LENA'] }], /both answer to/],
    [['ben', 'kofi', 'lena', 'maya'].map((id) => ({ id, muted: true })), /safe and not muted/],
    [added(46), /at most 50/],
  ])('refuses edits %#', (edits, message) => {
    expect(() => checkEdits(cast, edits)).toThrow(UsageError);
    expect(() => checkEdits(cast, edits)).toThrow(message);
  });

  it('accepts a full cast, and an old edit for a persona who has gone', () => {
    expect(() => checkEdits(cast, [...added(45), { id: 'gone', muted: true }])).not.toThrow();
  });
});
