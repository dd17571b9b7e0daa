import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { setUpCli } from '../support/cli.js';

const [DOWN, ENTER, CTRL_C] = ['\x1b[B', '\r', '\x03'];

async function chooseEndpoint({ answer }, url: string) {
  await answer('The built-in model', DOWN.repeat(3) + ENTER);
  await answer('Its address', url + ENTER);
  await answer('Its API key', ENTER);
  await answer('Which chat model?', ENTER);
}

it('asks for a model before it downloads one, and only once', async () => {
  const { inTerminal, model, cwd } = await setUpCli();
  const env = { COTERIE_MODELS_DIR: 'models', COTERIE_EMBEDDINGS: 'off' };
  const cancelled = inTerminal([], env);
  await cancelled.answer('The built-in model', CTRL_C);
  expect((await cancelled.exited).stdout).toContain('Nothing was written');
  expect(readdirSync(cwd)).toEqual([]);

  model.reply = () => 'Listen to the river.';
  const first = inTerminal([], env);
  await chooseEndpoint(first, model.url);
  await first.answer('Say a name', `Kofi, hello${ENTER}`);
  await first.answer('Listen to the river.', CTRL_C);
  expect((await first.exited).status).toBe(0);

  const second = inTerminal([], env);
  await second.answer('Listen to the river.', CTRL_C);
  expect((await second.exited).stdout).not.toContain('Which model');
  expect(existsSync(join(cwd, 'models'))).toBe(false);
});

it('init ends with a reply from the chosen cast, which is not kept', async () => {
  const { inTerminal, model, cwd, run } = await setUpCli();
  model.reply = () => 'We read your pull requests.';
  const init = inTerminal(['init'], { COTERIE_EMBEDDINGS: 'off' });
  await chooseEndpoint(init, model.url);
  await init.answer('Which cast', DOWN.repeat(2) + ENTER);
  await init.answer('Use Discord?', 'n');
  await init.answer('Use Slack?', 'n');
  await init.answer('A ceiling', ENTER);
  const { status, stdout } = await init.exited;
  expect(stdout).toMatch(/Amara.*We read your pull requests\..*Ready\./s);
  expect(status).toBe(0);
  expect(readFileSync(join(cwd, '.env'), 'utf8')).toContain('COTERIE_CAST=review');
  expect((await run(['memory', 'search'], ['pull requests'])).stdout).not.toContain('We read');
});
