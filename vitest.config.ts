import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // `npm run test:install` prepares what test/install/ needs, and sets this variable.
    include: [process.env.REEVE_INSTALLS ? 'test/install/*.test.ts' : 'test/!(install)/**/*.test.{ts,tsx}'],
    testTimeout: 90_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
