import { defineConfig } from 'vitest/config';
import { FailuresAtOnce } from './test/rig/failures-at-once.ts';
import { testsWithRealAgents } from './test/rig/tiers.ts';
import whole from './vitest.config.ts';

export default defineConfig({
  oxc: { jsx: { development: false } },
  test: {
    ...whole.test,
    exclude: ['**/node_modules/**', ...testsWithRealAgents()],
    // React's checks for developers are slow, and `npm test` has them.
    env: { REEVE_FAST_TESTS: '1', NODE_ENV: 'production' },
    setupFiles: ['test/rig/set-up-fast.ts'],
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 10_000,
    expect: { poll: { timeout: 5000, interval: 10 } },
    // Vitest's own order: what failed last time, then what took longest.
    sequence: {},
    reporters: ['default', new FailuresAtOnce()],
  },
});
