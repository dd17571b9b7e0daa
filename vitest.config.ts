import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const timeouts = { testTimeout: 60_000, hookTimeout: 60_000, expect: { poll: { timeout: 20_000, interval: 20 } } };

// MongoDB takes its time to build each test's indexes, and npm to install.
const longTimeouts = {
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 60_000, interval: 20 } },
};

const SCENARIOS = [
  'test/turns/{course,listening,replies,rhythm,router,who-answers}.test.ts',
  'test/defaults/*.test.ts',
  'test/cast/{documents,reference}.test.ts',
  'test/commands/{talking,reactions}.test.ts',
  'test/memory/{notes,recall}.test.ts',
  'test/privacy/{echoes,privacy,reset}.test.ts',
];

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // Many tests wait on a server or a child process.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          ...timeouts,
          name: 'default',
          isolate: false,
          include: ['test/**/*.test.ts'],
          exclude: ['test/{servers,defaults,package}/**'],
        },
      },
      { test: { ...longTimeouts, name: 'servers', env: { BUILT_BOT: '1' }, include: ['test/servers/**/*.test.ts'] } },
      {
        test: { ...longTimeouts, name: 'defaults', isolate: false, env: { SHIPPED_DEFAULTS: '1' }, include: SCENARIOS },
      },
      { test: { ...longTimeouts, name: 'package', include: ['test/package/**/*.test.ts'] } },
    ],
  },
});
