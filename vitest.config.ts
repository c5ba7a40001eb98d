import { tmpdir } from 'node:os';
import { defineConfig } from 'vitest/config';
import { FailuresAtOnce } from './test/rig/failures-at-once.ts';
import { LongestFirst } from './test/rig/longest-first.ts';
import { NoSkips } from './test/rig/no-skips.ts';

/** `npm run test:install` and `npm run test:more-agents` prepare what their folders need, and set these variables. */
function folders(): string {
  if (process.env.REEVE_INSTALLS) return 'install';
  return process.env.REEVE_MORE_AGENTS ? 'more-agents' : '!(install|more-agents)';
}

export default defineConfig({
  test: {
    include: [`test/${folders()}/**/*.test.{ts,tsx}`],
    // These only bound a failure. On a busy machine one start of OpenCode takes half a minute.
    testTimeout: 240_000,
    hookTimeout: 120_000,
    // One more than two cores, as a test with a real agent spends part of its time waiting.
    maxWorkers: 3,
    // Loading the sources again would take longer than most files do. A test undoes what it changes globally.
    isolate: false,
    restoreMocks: true,
    env: { REEVE_USUAL_TMPDIR: tmpdir() },
    setupFiles: ['test/rig/set-up.ts'],
    reporters: ['default', new FailuresAtOnce(), ...(process.env.CI ? [new NoSkips()] : [])],
    sequence: { sequencer: LongestFirst },
    expect: { poll: { timeout: 60_000, interval: 25 } },
  },
});
