import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it, onTestFinished } from 'vitest';
import { DM, GENERAL, scratchFolder, setStage } from '../support/stage.js';
import { promptsFor } from './support.js';

const MAIN = resolve('dist/src/cli/main.js');
const envFor = (folder: string) => ({ COTERIE_DATA_DIR: folder, COTERIE_EMBEDDINGS: 'off' });
const SLOW = 120_000;

function coterie(folder: string, args: string[], input = '') {
  const options = { cwd: folder, env: envFor(folder), input, encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...args], options);
  return {
    status,
    stderr,
    lines: stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  };
}

it(
  'imports a transcript as people save it, once, and searches that channel alone',
  () => {
    const folder = scratchFolder();
    const lines = [
      '\ufeff{"ID": "a/1", "Author": "Dana", "text": "The key is in the shed", "at": "2 March 2026 09:00"}',
      '',
      'not json',
      '{"id": "a/1", "text": "Another message with that id"}',
      '{"author": "Eli", "text": "Lunch is at noon", "at": "2026-03-09T09:00:00Z"}',
    ];
    writeFileSync(join(folder, 'chat.jsonl'), lines.join('\r\n'));
    const load = () => coterie(folder, ['memory', 'import', 'chat.jsonl', '--channel', 'c1']);
    expect(load()).toMatchObject({
      status: 1,
      lines: [{ type: 'error', line: 3 }, { line: 4 }],
      stderr: expect.stringMatching(/: 2\.\n$/),
    });
    expect(load().stderr).toMatch(/: 0\.\n$/);

    const search = (channel: string, input: string) =>
      coterie(folder, ['memory', 'search', '--channel', channel, '--json', '--limit', '1'], input);
    const question = '{"question": "Where is the key?"}\n';
    expect(search('c1', `{}\n${question}`)).toMatchObject({
      status: 1,
      lines: [{ type: 'error', line: 1 }, { ids: ['a/1'] }],
    });
    expect(search('c2', question)).toMatchObject({ status: 0, lines: [{ ids: [] }] });
    expect(coterie(folder, ['memory', 'import', 'missing.jsonl'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cannot be read'),
    });
  },
  SLOW,
);

it(
  'serves the working context over MCP, within scope, beside a running bot',
  async () => {
    const stage = await setStage();
    await stage.say('I work at Larkfield.', { place: DM });
    await stage.say('Kofi, hello');
    const client = new Client({ name: 'test', version: '1' });
    const args = [MAIN, 'mcp', '--space', GENERAL.space];
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, cwd: stage.folder, env: envFor(stage.folder) }),
    );
    onTestFinished(() => client.close());
    const call = (name: string, given: object) =>
      client.callTool({ name, arguments: { person: 'dana', channel: GENERAL.id, ...given } });

    expect((await client.listTools()).tools).toHaveLength(5);
    await call('set_focus', { text: 'The Quenby lease' });
    await call('add_question', { text: 'Sell the van?' });
    await call('add_question', { text: 'Paint the shed?' });
    await call('mark_accomplished', { text: 'Sold the van' });
    expect((await call('get_context', {})).structuredContent).toMatchObject({
      notes: [{ kind: 'focus' }, { kind: 'question', text: 'Paint the shed?' }, { kind: 'accomplishment' }],
    });
    expect(await promptsFor(stage, 'Kofi, what next?')).toContain('The Quenby lease');

    expect((await call('search_memory', { question: 'Larkfield' })).structuredContent).toEqual({ messages: [] });
    expect(JSON.stringify(await call('search_memory', { question: 'Larkfield', channel: DM.id }))).toContain(
      'Larkfield',
    );
    expect(await call('get_context', { channel: 'unknown' })).toMatchObject({ isError: true });
    expect(await call('set_focus', { text: ' ' })).toMatchObject({ isError: true });
  },
  SLOW,
);
