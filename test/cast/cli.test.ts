import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, setUpCli } from '../support/cli.js';
import { json, v2 } from './card-files.js';
import { folderOf, personaFile } from './folders.js';

test('a new cast works as it is, takes a card, and is followed while chat runs', async () => {
  const { run, start, cwd } = await setUpCli();
  writeFileSync(join(cwd, 'my card.json'), json(v2()));
  expect(await run(['cast', 'new', 'mine'])).toMatchObject({ status: 0 });
  expect((await run(['cast', 'check', 'mine'])).stdout).not.toMatch(/nobody has|Not read/);
  expect(await run(['persona', 'import', 'my card.json', '--into', 'mine'])).toMatchObject({ status: 0 });
  expect(await run(['cast', 'new', 'mine'])).toMatchObject({ status: 2, stderr: expect.stringContaining('not empty') });
  expect((await run(['cast', 'check', 'mine'])).stdout).toMatch(/no mistakes.*Ivo Lind.*Wren Adair/s);

  const { child, output } = start(['chat', '--json'], { COTERIE_CAST: 'mine' });
  const type = (text: string) => child.stdin.write(`${JSON.stringify({ text })}\n`);
  type('/persona import my card.json name:Keeper');
  type('Keeper, is it far?');
  await expect.poll(() => output.stdout).toContain('"persona":"keeper"');
  writeFileSync(join(cwd, 'mine', 'personas', 'sol.md'), personaFile('Sol Reyes'));
  await expect.poll(() => type('/cast') && output.stdout, { interval: 500 }).toContain('Sol Reyes');
  expect(jsonLines(output.stdout.slice(0, output.stdout.lastIndexOf('\n'))).map(({ type }) => type)).not.toContain(
    'error',
  );
});

test('cast check lists every mistake with its file and line', async () => {
  const folder = folderOf({
    'cast.yaml': 'stages:\n  a:\n    exits:\n      story: b',
    'ivo.md': personaFile('Ivo', 'topcs: tea', 'safe: perhaps', 'rle: cook'),
    'una.md': 'You are brief.',
  });
  const { status, stderr } = await (await setUpCli()).run(['cast', 'check', folder]);
  expect(status).toBe(2);
  expect(stderr.match(/\w+\.\w+, line \d+/g)).toEqual([
    'ivo.md, line 3',
    'ivo.md, line 4',
    'ivo.md, line 5',
    'una.md, line 1',
    'cast.yaml, line 4',
  ]);
});

test('cast check names the files that it does not read, and the roles that nobody has', async () => {
  const folder = folderOf({
    'cast.yaml': 'rules:\n  crisis: bakker\n  distress: baker',
    'Personas/ivo.md': personaFile('Ivo', 'role: baker'),
    'Personas/zoe.md.txt': personaFile('Zoe'),
    'persona/sam.md': personaFile('Sam'),
    'playbook.yaml': 'version: 1',
    'reference/bread.txt': 'Flour.',
    'README.md': 'Mine.',
  });
  const { stdout } = await (await setUpCli()).run(['cast', 'check', folder]);
  expect(stdout).toContain('loads, without some of its files');
  expect(stdout).toContain('nobody has: bakker\n');
  expect(stdout).toContain('Not read: playbook.yaml, Personas/zoe.md.txt, persona/sam.md.');
});
