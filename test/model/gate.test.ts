import { expect, test } from 'vitest';
import { LOCAL_SPACE } from '../../src/domain/place.js';
import { SECOND } from '../../src/domain/time.js';
import { accountsFor, findLimit } from '../../src/model/limits.js';
import { countTokens, tokensOn } from '../../src/model/usage.js';
import type { ModelRequest } from '../../src/ports/model.js';
import { loadSpace } from '../../src/store/spaces.js';
import { GENERAL, setStage } from '../support/stage.js';

const REQUEST: ModelRequest = { purpose: 'reply', messages: [{ role: 'user', content: 'Hello' }], maxTokens: 100 };
const DANA = { space: GENERAL.space, person: 'dana' };

test('aborting rejects with the reason, whether the request is under way or queued', async () => {
  const { core, model } = await setStage({ env: { COTERIE_MODEL_CONCURRENCY: '1' } });
  model.reply = () => new Promise(() => {});
  const [first, second] = [new AbortController(), new AbortController()];
  const running = core.gate.ask(DANA, { ...REQUEST, signal: first.signal }).catch((error) => error);
  const queued = core.gate.ask(DANA, { ...REQUEST, signal: second.signal }).catch((error) => error);
  await expect.poll(() => model.requests).toHaveLength(1);
  second.abort('too late');
  expect(await queued).toBe('too late');
  first.abort('stale');
  expect(await running).toBe('stale');

  model.reply = () => 'Go.';
  await core.gate.ask(DANA, REQUEST);
  expect(model.requests).toHaveLength(2);
});

test('calls that are made at once cannot each take what is left of a budget', async () => {
  const { core, model } = await setStage({ env: { COTERIE_DAILY_TOKENS: '1000' } });
  model.reply = () => ({ raw: { choices: [{ message: { content: 'Go.' } }], usage: { total_tokens: 100 } } });
  const results = await Promise.allSettled(Array.from({ length: 12 }, () => core.gate.ask(DANA, REQUEST)));
  expect(model.requests).toHaveLength(3);
  expect(results.at(-1)).toMatchObject({ reason: { fault: 'limit', message: expect.stringContaining('your share') } });
});

test('a call that is given up on is charged for its prompt, and one that was never served is not', async () => {
  const { core, model, store } = await setStage();
  model.failNext({ status: 401 });
  expect(await core.gate.askWithin(SECOND, DANA, REQUEST)).toBeUndefined();
  const stop = new AbortController();
  model.reply = () => new Promise(() => stop.abort());
  await core.gate.ask(DANA, { ...REQUEST, signal: stop.signal }).catch(() => {});
  await core.gate.flush();
  expect(await tokensOn(store, DANA.space, [Date.now()])).toEqual([2]);
});

test('the terminal has no share, and a model that is not metered has no ceiling', async () => {
  const { core, store } = await setStage({ env: { COTERIE_DAILY_TOKENS: '1000' } });
  await countTokens(store, accountsFor(core.model, LOCAL_SPACE, 'user'), 900, Date.now());
  const space = await loadSpace(store, LOCAL_SPACE);
  expect(await findLimit(core, space, 'user')).toBeUndefined();
  await countTokens(store, accountsFor(core.model, LOCAL_SPACE, 'user'), 100, Date.now());
  expect(await findLimit(core, space, 'user')).toMatchObject({ kind: 'ceiling' });
  expect(await findLimit({ ...core, model: { ...core.model, metered: false } }, space, 'user')).toBeUndefined();
});
