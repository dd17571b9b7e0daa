import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { numberedLines } from '../../adapters/terminal/input.js';
import { jsonLines, setUpCli } from '../support/cli.js';
import { promptText } from '../support/stage.js';

const CHAT = ['chat', '--json'];
const withoutNotices = (stdout: string) => jsonLines(stdout).filter(({ type }) => type !== 'notice');

describe('chat --json', () => {
  test('answers each line as it arrives, and the next run goes on from there', async () => {
    const cli = await setUpCli();
    const { child, output, exited } = cli.start(CHAT);
    child.stdin.write('{"text": "Kofi, should I move to Porto?", "author": "dana"}\n');
    await expect
      .poll(() => withoutNotices(output.stdout))
      .toMatchObject([{ type: 'reply', persona: 'kofi' }, { type: 'done' }]);
    child.stdin.end();
    expect(await exited).toMatchObject({ status: 0 });

    const { stdout } = await cli.run(CHAT, [{ text: '/export' }]);
    expect(withoutNotices(stdout)).toMatchObject([
      { type: 'file', name: 'conversation.md', content: expect.stringContaining('Porto') },
      { type: 'done' },
    ]);
  });

  test('reports each bad line by its number, goes on, and exits with 1', async () => {
    const cli = await setUpCli();
    const { status, stdout, stderr } = await cli.run(CHAT, [
      '\uFEFF{"Text": "Ben, one?", "id": 1, "author": null}\r',
      '  \r',
      '{"text": ',
      { author: 'dana' },
      { text: 'hello', at: '03/02/2026' },
      { text: 'x'.repeat(3_000_000) },
      { text: 'Ben, something else?', id: '1' },
      { text: 'Ben, two?' },
    ]);
    expect(status).toBe(1);
    expect(stderr).not.toMatch(/\n\s+at /);
    const lines = withoutNotices(stdout);
    expect(lines.filter(({ type }) => type === 'done')).toHaveLength(7);
    expect(lines.filter(({ type }) => type !== 'done')).toMatchObject([
      { persona: 'ben' },
      { line: 3, text: expect.stringContaining('JSON') },
      { line: 4, text: expect.stringContaining('"text" is required') },
      { line: 5, text: expect.stringContaining('year first') },
      { line: 6, text: expect.stringContaining('40,000') },
      { line: 7, text: expect.stringContaining('id') },
      { persona: 'ben' },
    ]);
  });

  test('replays by the clock of its input, keeps channels apart, and has no rate limit', async () => {
    const cli = await setUpCli();
    const questions = Array.from({ length: 25 }, (_, n) => ({ text: `Ben, number ${n}?`, channel: 'other' }));
    const { stdout } = await cli.run(
      [...CHAT, '--mode', 'named'],
      [
        { text: 'Kofi, should I go?', at: '2026-03-02T09:00:00Z' },
        { text: 'why?', at: '2026-03-02 09:01' },
        { text: 'why?', at: 'March 2, 2026 9:10 AM' },
        ...questions,
      ],
    );
    const speakers = jsonLines(stdout).flatMap(({ persona }) => persona ?? []);
    expect(speakers).toEqual(['kofi', 'kofi', ...questions.map(() => 'ben')]);
    expect(promptText(cli.model.requests.at(-1))).not.toContain('should I go');
  });

  test('answers, in the next run, a message whose run was killed', async () => {
    const cli = await setUpCli();
    cli.model.reply = () => new Promise(() => {});
    const { child, exited } = cli.start(CHAT);
    child.stdin.write('{"text": "Kofi, are you there?"}\n');
    await expect.poll(() => cli.model.requests.length).toBe(1);
    child.kill('SIGKILL');
    await exited;
    cli.model.reply = () => 'Still here.';
    const { stdout } = await cli.run(CHAT, [{ text: '/cast' }]);
    expect(withoutNotices(stdout)).toMatchObject([{ persona: 'kofi', text: 'Still here.' }, { type: 'done' }]);
  });
});

test('a reader that leaves ends chat between turns, and one that stops reading the log ends nothing', async () => {
  const cli = await setUpCli();
  const { child, exited } = cli.start(CHAT, { COTERIE_LOG_LEVEL: 'debug' });
  child.stdout.destroy();
  child.stderr.destroy();
  child.stdin.write('{"text": "Kofi, one?"}\n{"text": "Kofi, two?"}\n{"text": "Kofi, three?"}\n');
  expect((await exited).status).toBe(0);
  const { stdout } = await cli.run(CHAT, [{ text: 'Ben, next?' }]);
  expect(withoutNotices(stdout)).toMatchObject([{ persona: 'ben' }, { type: 'done' }]);
});

test('lines end in any of the three ways, wherever a chunk ends', async () => {
  const input = Readable.from(['a\r', '\nb\rc\r\n\r\nd\r', 'e\n'].map((chunk) => Buffer.from(chunk)));
  const lines: string[] = [];
  for await (const { number, bytes } of numberedLines(input)) lines.push(`${number}${bytes}`);
  expect(lines).toEqual(['1a', '2b', '3c', '5d', '6e']);
});

test('a line that is too long is refused before it ends', async () => {
  const { child, output, exited } = (await setUpCli()).start(['route']);
  child.stdin.write('x'.repeat(400_000));
  await expect.poll(() => output.stderr).toMatch(/^Line 1: .*40,000/);
  child.stdin.end('xx\nBen, hello?');
  expect((await exited).stdout).toMatch(/^ben .*\n$/);
});

test('a line that is not UTF-8 is refused, not misread', async () => {
  const { child, exited } = (await setUpCli()).start(['route']);
  const lines = [Buffer.from('Kofi, caf\u00e9?\n', 'latin1'), Buffer.from('Ben, \uFFFD caf\u00e9?\n')];
  child.stdin.end(Buffer.concat([...lines, Buffer.from('Kofi, hello', 'utf16le')]));
  expect(await exited).toEqual({
    status: 1,
    stdout: expect.stringMatching(/^ben .*\n$/),
    stderr: expect.stringMatching(/^Line 1: .*UTF-8.*\nLine 3: .*UTF-8/),
  });
});

test('chat with plain lines prints names and words, and no control characters from the model', async () => {
  const cli = await setUpCli();
  cli.model.reply = () => 'Breathe.\x1b]0;owned\x07';
  const { stdout } = await cli.run([], ['Kofi, hello?']);
  expect(stdout).toContain('Kofi Mensah\n  Breathe.');
  expect(stdout).not.toContain('\x1b');
});

test('route gives one line for each, follows a channel, stores nothing and calls no model', async () => {
  const cli = await setUpCli();
  const { status, stdout } = await cli.run(
    ['route', '--json', '--mode', 'named'],
    [
      { text: 'Kofi, what now?', channel: 'c' },
      { text: 'why?', channel: 'c' },
      { text: 'why?' },
      'nonsense',
      { text: 'Aris, I want to kill myself' },
    ],
  );
  expect(jsonLines(stdout)).toMatchObject([
    {
      addressed: ['kofi'],
      speakers: ['kofi'],
      distress: false,
      crisis: false,
      needsModel: false,
      source: 'address',
      stage: 'guidance',
    },
    { addressed: [], speakers: ['kofi'], source: 'follow-up' },
    { speakers: [] },
    { type: 'error', line: 4 },
    { addressed: ['aris'], speakers: ['lena'], crisis: true, source: 'crisis' },
  ]);
  expect(status).toBe(1);
  expect(cli.model.requests).toEqual([]);
  expect(existsSync(join(cli.cwd, 'data'))).toBe(false);
});
