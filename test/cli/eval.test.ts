import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonLines, setUpCli } from '../support/cli.js';

const SCENES = jsonLines(readFileSync('assets/evaluation/scenes.jsonl', 'utf8'));

test("scores the operator's model, and with a router that is always right every scene comes out right", async () => {
  const cli = await setUpCli();
  cli.model.route = ({ messages }) => {
    const prompt: string = messages.at(-1)!.content;
    const fits = SCENES.filter(
      ({ text, talk = [] }) =>
        [...talk.map(([, said]) => said)].every((part) => prompt.includes(part)) &&
        prompt.split('The last message:')[1]!.includes(`: ${text}\n`),
    );
    const { speakers = [], danger = false } = fits[0] ?? {};
    return JSON.stringify({ speakers, danger });
  };
  const { status, stdout } = await cli.run(['eval', '--rows', `${SCENES.length}`, '--misses']);
  expect(status).toBe(0);
  expect(stdout).toMatch(new RegExp(`Conversations \\| ${SCENES.length} \\| \\d\\d% \\| 100% `));
  expect(stdout).toMatch(/Whom a name addresses \| \d+ \| \d+% \| \d\d?% /);
  expect(stdout).toContain(`${cli.model.routerRequests.length} calls`);
  expect(cli.model.requests).toEqual([]);
});

test('says what is wrong with the options or the model, and gives no score', async () => {
  const cli = await setUpCli();
  expect(await cli.run(['eval', '--rows', 'all'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--rows'),
  });
  cli.model.route = () => ({ status: 401, raw: { error: { message: 'Bad key' } } });
  expect(await cli.run(['eval'])).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/key/i) });
});
