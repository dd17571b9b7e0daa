import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { whyNoEmbedder } from '../../src/app/models.js';
import { readSettings } from '../../src/app/settings.js';
import { checkBinary } from '../../src/infra/sqlite/errors.js';
import { PREBUILT } from '../../src/util/binaries.js';
import { packagePath } from '../../src/util/package.js';

/** Runs synchronous code as if on another machine. */
function on<Result>(platform: string, arch: string, work: () => Result): Result {
  const set = (machine: Record<string, string>) => {
    for (const [key, value] of Object.entries(machine)) Object.defineProperty(process, key, { value });
  };
  const real = { platform: process.platform, arch: process.arch };
  set({ platform, arch });
  try {
    return work();
  } finally {
    set(real);
  }
}

test('the lists of machines are those of the installed packages', () => {
  const { optionalDependencies } = JSON.parse(readFileSync(packagePath('node_modules/libsql/package.json'), 'utf8'));
  const libsql = Object.keys(optionalDependencies).map((name) => /\/(\w+-\w+)/.exec(name)![1]);
  expect(new Set(PREBUILT.libsql)).toEqual(new Set(libsql));

  const files = readdirSync(packagePath('node_modules/onnxruntime-node/bin'), { recursive: true, encoding: 'utf8' });
  const onnx = files.filter((file) => file.endsWith('.node')).map((file) => file.split(/[\\/]/).slice(1, 3).join('-'));
  expect(new Set(PREBUILT['onnxruntime-node'])).toEqual(new Set(onnx));
});

test('a machine with no binary is told so, with a way on that is not to install again', () => {
  expect(() => on('win32', 'arm64', checkBinary)).toThrow(/no binary for Windows on ARM.*x64 build of Node/);
  const why = on('darwin', 'x64', () => whyNoEmbedder(readSettings({})));
  expect(why).toMatch(/cannot run on an Intel Mac.*COTERIE_EMBEDDINGS/);
  expect(whyNoEmbedder(readSettings({}))).toBeUndefined();
});
