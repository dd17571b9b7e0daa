// Against the protocol's own reference server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { setUpCli } from '../support/cli.js';
import { freePort } from '../support/servers.js';
import { GENERAL, scratchFolder, setStage } from '../support/stage.js';
import { mcpConfig, offeredIn, referenceServer, willCall } from '../tools/support.js';

const SOON = { timeout: 30_000, interval: 300 };

async function setUp(entry: object, env = {}) {
  const stage = await setStage({ env: { COTERIE_MCP_CONFIG: mcpConfig({ demo: entry }), ...env } });
  await stage.run('persona edit ben tools:demo', { by: 'Admin' });
  async function call(tool: string, input = {}) {
    const results = willCall(stage.model, [`demo__${tool}`, input]);
    await stage.say('Ben, go on');
    return results()[0];
  }
  const works = () => expect.poll(() => call('get-sum', { a: 2, b: 3 }), SOON).toContain('is 5');
  await works();
  return { ...stage, call, works };
}

async function serveOverHttp(port: number) {
  const { command, args } = referenceServer('everything', 'streamableHttp');
  const child = spawn(command, args, { env: { PORT: String(port) }, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill('SIGKILL'));
  for await (const line of child.stderr.iterator({ destroyOnReturn: false })) if (/listening/.test(line)) break;
  return () => child.kill('SIGKILL') && exited;
}

test('a server gets only the environment that its entry names', async () => {
  vi.stubEnv('DISCORD_TOKEN', 'secret');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { call } = await setUp({ ...referenceServer('everything'), env: { REGION: 'eu' } });
  const names = [...(await call('get-env'))!.matchAll(/"(\w+)":/g)].map(([, name]) => name);
  expect(names.sort()).toEqual(['PATH', 'REGION']);
});

test('a server that hangs delays nobody else, and one that hangs or dies is started again', async () => {
  const file = join(scratchFolder(), 'pid');
  const { command, args } = referenceServer('everything');
  const entry = { command: 'sh', args: ['-c', 'echo $$ > "$0"; exec "$@"', file, command, ...args] };
  const { call, works, say, model } = await setUp(entry, { COTERIE_TOOL_TIMEOUT: '3' });
  const pid = () => Number(readFileSync(file, 'utf8'));

  process.kill(pid(), 'SIGKILL');
  await works();

  const frozen = pid();
  process.kill(frozen, 'SIGSTOP');
  let over = false;
  const hanging = call('echo', { message: 'hi' }).finally(() => (over = true));
  const calling = model.reply;
  model.reply = (body) => (offeredIn(body).includes('demo__echo') ? calling(body) : 'Hello.');
  expect(await say('Kofi, hello', { by: 'Sam', place: { ...GENERAL, id: 'random' } })).not.toEqual([]);
  expect(over).toBe(false);
  expect(await hanging).toContain('timed out');
  await works();
  expect(pid()).not.toBe(frozen);
});

test('a server over streamable HTTP is reached again after it restarts', async () => {
  const port = await freePort();
  const stop = await serveOverHttp(port);
  const { call, works } = await setUp({ url: `http://127.0.0.1:${port}/mcp` });
  await stop();
  expect(await call('echo', { message: 'hi' })).toContain('cannot be reached');
  const stopAgain = await serveOverHttp(port);
  await works();
  await stopAgain();
  await serveOverHttp(port);
  expect(await call('echo', { message: 'hi' })).toContain('Echo: hi');
});

test("doctor lists each server's tools, and why one fails", async () => {
  const cli = await setUpCli();
  const broken = { command: process.execPath, args: ['-e', 'console.error("No token given.")'] };
  const config = mcpConfig({ files: referenceServer('filesystem', scratchFolder()), broken });
  const { output, exited } = cli.start(['doctor'], { COTERIE_MCP_CONFIG: config });
  await exited;
  expect(output.stdout).toMatch(/MCP files.*Read-only: .*read_text_file.*After a yes: write_file/s);
  expect(output.stdout).toMatch(/MCP broken.*No token given/s);
});
