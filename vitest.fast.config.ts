import { delimiter } from 'node:path';
import { defineConfig } from 'vitest/config';
import { filesInMemory } from './test/rig/files-in-memory.ts';
import { NO_AGENTS } from './test/rig/places.ts';
import { slowTests } from './test/rig/tiers.ts';
import whole from './vitest.config.ts';

export default defineConfig({
  oxc: { jsx: { development: false } },
  test: {
    ...whole.test,
    exclude: ['**/node_modules/**', ...slowTests()],
    env: {
      REEVE_FAST_TESTS: '1',
      PATH: [NO_AGENTS, process.env.PATH].join(delimiter),
      // React's checks for developers are slow, and `npm test` has them.
      NODE_ENV: 'production',
      TMPDIR: filesInMemory(),
    },
    setupFiles: ['test/rig/set-up-fast.ts'],
    maxWorkers: 2,
    experimental: { fsModuleCache: true },
    // A person wants to hear of a failure soon. In CI nobody waits, and a slow moment must not be one.
    ...(!process.env.CI && { testTimeout: 15_000, hookTimeout: 10_000 }),
    expect: { poll: { timeout: process.env.CI ? 60_000 : 3000, interval: 10 } },
    // Vitest's own order: what failed last time, then what took longest.
    sequence: {},
  },
});
