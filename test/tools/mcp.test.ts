import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readMcpConfig } from '../../src/infra/mcp/config.js';
import { GENERAL, scratchFolder, setStage } from '../support/stage.js';
import { mcpConfig, offeredIn, referenceServer, willCall } from './support.js';

const OTHER = { ...GENERAL, space: 'test:other' };

it("reads through a published server at once, and writes only after a yes, in the operator's spaces alone", async () => {
  const folder = scratchFolder();
  const path = join(folder, 'plan.md');
  const config = mcpConfig({ 'Team Files': { ...referenceServer('filesystem', folder), spaces: ['server'] } });
  const { run, say, model, chat } = await setStage({ env: { COTERIE_MCP_CONFIG: config } });
  expect((await run('persona edit ben tools:team files', { by: 'Admin', place: OTHER })).text).toMatch(/no tool/i);
  await run('persona edit ben tools:team files', { by: 'Admin' });
  await say('Kofi, hello');
  expect(offeredIn(model.requests.at(-1)).join()).not.toContain('file');
  await expect
    .poll(async () => offeredIn((await say('Ben, hello')) && model.requests.at(-1)).join(), { timeout: 20_000 })
    .toContain('write_file');
  const named = (tool: string) => offeredIn(model.requests.at(-1)).find((name) => name.endsWith(`_${tool}`))!;
  const [write, read] = [named('write_file'), named('read_text_file')];

  willCall(model, [write, { path, content: 'Dig in May.' }]);
  await say('Ben, save the plan');
  expect(chat.announcements.at(-1)!.text).toContain('Dig in May.');
  expect(existsSync(path)).toBe(false);
  await say('yes');
  expect(readFileSync(path, 'utf8')).toBe('Dig in May.');

  const results = willCall(model, [read, { path }], [read, { path: 7 }], [read, { path: join(folder, 'none.md') }]);
  await say('Ben, what is the plan?');
  expect(results()).toEqual([
    expect.stringContaining('Dig in May.'),
    expect.stringMatching(/Invalid arguments.*path/s),
    expect.stringMatching(/The call failed.*ENOENT/s),
  ]);
});

it('goes on without a server that cannot be started, and tells the persona and the operator', async () => {
  const config = mcpConfig({ wiki: { command: join(scratchFolder(), 'missing') } });
  const { run, say, lastPrompt, alerts } = await setStage({ env: { COTERIE_MCP_CONFIG: config } });
  await run('persona edit ben tools:wiki', { by: 'Admin' });
  expect(await say('Ben, look in the wiki')).toHaveLength(1);
  expect(lastPrompt()).toContain('The tools of wiki cannot be reached');
  expect(alerts[0]!.text).toContain('coterie doctor');
});

describe('the file of servers', () => {
  it('is read as editors and other programs save it', async () => {
    vi.stubEnv('WIKI_TOKEN', 'abc');
    onTestFinished(() => void vi.unstubAllEnvs());
    const mcpServers = {
      // biome-ignore lint/suspicious/noTemplateCurlyInString: the file's own syntax
      wiki: { type: 'http', url: 'https://wiki.example/mcp', headers: { Authorization: 'Bearer ${WIKI_TOKEN}' } },
      git: { command: 'git-mcp', args: ['--port', 8], autoApprove: [] },
      old: { command: 'old', disabled: true },
    };
    const saved = `\ufeff${JSON.stringify({ theme: 'dark', mcpServers }, null, 2).replaceAll('\n', '\r\n')}`;
    expect(await readMcpConfig(mcpConfig(saved))).toMatchObject([
      { name: 'wiki', headers: { Authorization: 'Bearer abc' } },
      { name: 'git', args: ['--port', '8'] },
    ]);
  });

  it.each([
    ['{"mcpServers": {"a": {"env": {"TOKEN": hunter2}}}}', 'not valid JSON'],
    [Buffer.from('\ufeff{}', 'utf16le'), 'UTF-8'],
    ['{"servers": {}}', 'mcpServers must hold'],
    [{ a: {} }, 'needs either "command" or "url"'],
    [{ a: { command: 'a', space: ['1'] } }, 'must spell "spaces"'],
    [{ a: { command: 'a', spaces: [1] } }, 'id in quotes'],
    [{ a: { url: 'https://a.example', type: 'sse' } }, 'streamable HTTP'],
  ])('names the mistake in %j, and quotes no secret', async (content, cause) => {
    const { message } = await readMcpConfig(mcpConfig(content)).catch((error) => error);
    expect(message).toContain(cause);
    expect(message).not.toContain('hunter2');
  });

  it('may not name a server like a built-in tool', async () => {
    const env = { COTERIE_MCP_CONFIG: mcpConfig({ 'read-link': { command: 'a' } }) };
    await expect(setStage({ env })).rejects.toThrow('too like the name of another');
  });
});
