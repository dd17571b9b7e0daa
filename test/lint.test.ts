import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const IMPORTS = {
  'src/turn/feature.ts': "import '../features/memory/feature.js';",
  'src/store/later.ts': "await import('../app/bot.js');",
  'src/features/memory/notes/deep.ts': "export type { Bot } from '../../../app/bot.js';",
  'src/unlisted/any.ts': "import '../domain/time.js';",
  'adapters/slack/sdk.ts': "import 'discord.js';",
  'src/features/memory/allowed.ts': "import '../../turn/queue.js';",
  'adapters/discord/allowed.ts': "import 'discord.js';",
};

test('the linter refuses an import from a later layer, and an SDK outside its folder', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'coterie-lint-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const path of ['biome.json', '.gitignore', 'lint']) cpSync(path, join(cwd, path), { recursive: true });
  for (const [path, code] of Object.entries(IMPORTS)) {
    mkdirSync(join(cwd, dirname(path)), { recursive: true });
    writeFileSync(join(cwd, path), `${code}\n`);
  }
  const { stdout } = spawnSync(resolve('node_modules/.bin/biome'), ['lint', '--reporter=github'], {
    cwd,
    encoding: 'utf8',
  });
  const refused = [...stdout.matchAll(/title=plugin,file=([^,]+)/g)].map(([, file]) =>
    relative(cwd, resolve(cwd, file!)),
  );
  expect(refused.sort()).toEqual(
    Object.keys(IMPORTS)
      .filter((path) => !path.includes('allowed'))
      .sort(),
  );
});
