import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../src/util/package.js';
import { startFakeDiscord } from '../fakes/discord/index.js';
import { jsonLines, setUpCli } from '../support/cli.js';

/** A stranger's project, far from this checkout and its node_modules. */
const project = mkdtempSync(join(tmpdir(), 'coterie-consumer-'));
const installed = join(project, 'node_modules/coterie');
const bin = join(project, 'node_modules/.bin/coterie');

async function run(program: string, args: string[], cwd = project) {
  // What `npm run` exports would point the inner npm back at this checkout.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_.*prefix$/.test(name)));
  await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

beforeAll(async () => {
  await run('npm', ['pack', '--pack-destination', project], packagePath());
  const [tarball] = readdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  await run('npm', ['install', '--prefer-offline', `./${tarball}`]);
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

test('the package holds only what it needs, and brings no model runtime with it', () => {
  const files = readdirSync(installed, { recursive: true, encoding: 'utf8' }).filter((f) => !/^node_modules/.test(f));
  const top = ['.env.example', 'CHANGELOG.md', 'LICENSE', 'README.md', 'assets', 'casts', 'dist', 'package.json'];
  expect(files.filter((file) => !file.includes('/')).sort()).toEqual(top);
  expect(files.filter((file) => /\.(map|tsx?)$/.test(file)).sort()).toEqual([
    'dist/src/api/coterie.d.ts',
    'dist/src/api/index.d.ts',
    'dist/src/api/types.d.ts',
    'dist/src/domain/errors.d.ts',
  ]);
  expect(existsSync(join(project, 'node_modules/onnxruntime-node'))).toBe(false);
});

test('chat answers, on words alone, and says so once', async () => {
  const cli = await setUpCli(bin);
  const lines = [{ text: 'Kofi, should I move?' }, { text: 'Ben, what would it cost?' }];
  const { status, stdout, stderr } = await cli.run(['chat', '--json'], lines, { COTERIE_EMBEDDINGS: 'local' });
  expect(jsonLines(stdout).flatMap(({ persona }) => persona ?? [])).toEqual(['kofi', 'ben']);
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining('npm install onnxruntime-node')]);
  expect(status).toBe(0);
});

test('start answers on Discord, and serves the dashboard', async () => {
  const discord = await startFakeDiscord();
  onTestFinished(discord.close);
  const env = { DISCORD_TOKEN: discord.token, DISCORD_API_URL: discord.url, PORT: '0' };
  const { output } = (await setUpCli(bin)).start(['start'], env);
  await expect.poll(() => output.stderr).toContain('"event":"started"');
  discord.say({ content: 'Kofi, should I move?' });
  await expect.poll(() => discord.posts).toMatchObject([{ username: 'Kofi Mensah' }]);
  const { port } = jsonLines(output.stderr).find(({ event }) => event === 'started');
  for (const path of ['', 'assets/app.js']) expect((await fetch(`http://127.0.0.1:${port}/${path}`)).status).toBe(200);
});

test('the example passes a strict type check, runs, and ends by itself', async () => {
  const strict = ['--strict', '--exactOptionalPropertyTypes', '--skipLibCheck', 'false', '--module', 'nodenext'];
  const tsc = (...args: string[]) => run(packagePath('node_modules/.bin/tsc'), [...strict, ...args]);
  // The declarations need no other types, not even Node's. The example does, for `process`.
  writeFileSync(join(project, 'bare.ts'), "export * from 'coterie';");
  await tsc('--lib', 'es2022', '--noEmit', 'bare.ts');
  cpSync(packagePath('examples/help-desk.ts'), join(project, 'help-desk.ts'));
  await tsc('--typeRoots', packagePath('node_modules/@types'), '--types', 'node', 'help-desk.ts');

  const example = await setUpCli(join(project, 'help-desk.js'));
  example.model.reply = () => 'What would you miss?';
  const { status, stdout, stderr } = await example.run([]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/Kofi Mensah: What would you miss\?.*addressed/s);
});

test("a git URL installs globally, from this checkout's last commit", async () => {
  const prefix = join(project, 'global');
  const version = await promisify(execFile)('npm', ['--version']);
  const flag = Number.parseInt(version.stdout, 10) >= 12 ? '--allow-git=all' : '--install-links';
  await run('npm', [
    'install',
    '-g',
    flag,
    '--prefer-offline',
    '--prefix',
    prefix,
    `git+${pathToFileURL(packagePath())}`,
  ]);
  const { stdout } = await (await setUpCli(join(prefix, 'bin/coterie'))).run(['chat'], ['Kofi, should I move?']);
  expect(stdout).toContain('Kofi Mensah');
}, 900_000);
