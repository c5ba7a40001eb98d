import { tmpdir } from 'node:os';
import { delimiter } from 'node:path';
import { defineConfig } from 'vitest/config';
import { readText } from './src/system/files.ts';
import { FailuresAtOnce } from './test/rig/failures-at-once.ts';
import { NO_AGENTS } from './test/rig/places.ts';
import { slowTests } from './test/rig/tiers.ts';
import whole from './vitest.config.ts';

/** In memory, where that lets a test run a script that it has written, so that no store waits for a disk. */
function temporaryFiles(): string {
  const mount = readText('/proc/mounts')
    ?.match(/(?<= \/dev\/shm tmpfs )\S+/g)
    ?.at(-1);
  return mount?.startsWith('rw') && !mount.includes('noexec') ? '/dev/shm' : tmpdir();
}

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
      TMPDIR: temporaryFiles(),
    },
    setupFiles: ['test/rig/set-up-fast.ts'],
    maxWorkers: 2,
    experimental: { fsModuleCache: true },
    testTimeout: 15_000,
    hookTimeout: 10_000,
    expect: { poll: { timeout: 3000, interval: 10 } },
    // Vitest's own order: what failed last time, then what took longest.
    sequence: {},
    reporters: ['default', new FailuresAtOnce()],
  },
});
