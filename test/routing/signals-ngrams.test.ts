import { expect, it } from 'vitest';
import { loadCast } from '../../src/cast/load.js';
import { allFlagsBut } from '../../src/domain/channel.js';
import { FEATURES } from '../../src/features/list.js';
import { analyseWords, signalsByWords } from '../../src/routing/english/signals.js';
import { dryRun } from '../../src/turn/dry-run.js';

const cast = await loadCast('friends');

it('finds a crisis that no pattern states, even amid small talk', () => {
  const text = "I've written the note and I won't be here when they find me";
  for (const message of [text, `The bus was late. ${text}. It is raining.`]) {
    expect(analyseWords(message, cast)).toMatchObject({ stated: { crisis: false }, signals: { crisis: true } });
  }
  expect(signalsByWords("I've written the report and I won't be here on Friday", cast).crisis).toBe(false);
});

it.each([
  { uneasy: false, fit: 0.3, speaks: true },
  { uneasy: true, fit: 0.3, speaks: false },
  { uneasy: true, fit: 0.9, speaks: true },
])('lets a hint of distress keep the skeptic out, unless he is plainly wanted: %j', async ({ uneasy, fit, speaks }) => {
  const text = 'Is the van parked behind the bakery on the corner?';
  const signals = { ...signalsByWords(text, cast), uneasy, topics: { aris: fit } };
  const decision = await dryRun({
    features: FEATURES,
    cast,
    signals: { read: async () => signals, prepare: async () => {} },
    settings: { mode: 'dedicated', pacing: 'natural', flags: allFlagsBut([]) },
    hasRouter: false,
    random: () => 0.5,
  })({ author: { id: 'a', name: 'A' }, text, at: 0 });
  expect(decision.source).toBe('bid');
  expect(decision.speakers[0]?.persona === 'aris').toBe(speaks);
});
