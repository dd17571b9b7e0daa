import { defineConfig } from 'vitest/config';

const timeouts = { testTimeout: 60_000, hookTimeout: 60_000, expect: { poll: { timeout: 20_000, interval: 20 } } };

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // Many tests wait on a server or a child process, so no core needs to be kept free.
    maxWorkers: '100%',
    projects: [
      { test: { ...timeouts, name: 'default', include: ['test/**/*.test.ts'], exclude: ['test/servers/**'] } },
      { test: { ...timeouts, name: 'servers', include: ['test/servers/**/*.test.ts'] } },
    ],
  },
});
