import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runSmall } from '../../bench/learning/regulars.js';
import { run } from '../../bench/learning/runs.js';
import { mean } from '../../src/features/learning/math.js';
import { setUpCli } from '../support/cli.js';
import { BANTER } from './support.js';

const SLOW = 300_000;
const PLAIN = { world: 'plain', seed: 101, learning: true, whole: false } as const;

it("makes the same decisions in the benchmark's in-memory simulation as in the whole app", {
  timeout: SLOW,
}, async () => {
  // Constant, because pacing draws numbers too, and only the whole app paces.
  const short = { ...PLAIN, conversations: 25, random: () => 0.37 };
  expect(await run(short)).toEqual({ ...(await run({ ...short, whole: true })), bytesEach: expect.any(Number) });
});

it('raises the ratings of simulated people', { timeout: SLOW }, async () => {
  const lately = async (learning: boolean) =>
    mean((await run({ ...PLAIN, conversations: 120, learning })).results.slice(-60).map(({ rating }) => rating));
  expect(await lately(true)).toBeGreaterThan(1.1 * (await lately(false)));
});

it('leaves thirty regulars with the persona who fits their question', { timeout: SLOW }, async () => {
  const { conversations } = await runSmall({ world: 'fit', visits: 2, seed: 101, learning: true, whole: false });
  expect(mean(conversations.flatMap(({ suited }) => suited.map(Number)))).toBeGreaterThan(0.8);
});

it('plots a curve that is marked as simulated, and calls no model', { timeout: SLOW }, async () => {
  const cli = await setUpCli();
  const { status, stdout } = await cli.run(['simulate', '--conversations', '6']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Simulated.*Replies are placeholders.*●.*6 conversations/s);
  expect(cli.model.requests).toEqual([]);
});

it('refuses bad options, and a folder that holds anything', { timeout: SLOW }, async () => {
  const cli = await setUpCli();
  writeFileSync(join(cli.cwd, 'coterie.db'), '');
  const refusal = (text: string) => ({ status: 2, stderr: expect.stringContaining(text) });
  expect(await cli.run(['simulate', '--conversations', 'many'])).toMatchObject(refusal('must be a whole number'));
  expect(await cli.run(['simulate', '--keep', '.'])).toMatchObject(refusal('is not empty'));
});

it('has learned by the end of piped input', { timeout: SLOW }, async () => {
  const cli = await setUpCli();
  const input = ['ana', 'bo', 'cy'].flatMap((author) =>
    [...BANTER, '/rate 4', '/new'].map((text) => ({ author, text })),
  );
  expect((await cli.run(['chat', '--json'], input)).status).toBe(0);
  const playbooks = JSON.parse((await cli.run(['playbooks', 'list', '--guesses', '--json'])).stdout);
  expect(playbooks).toContainEqual(expect.objectContaining({ origin: 'learned', maturity: 'experimental' }));
});
