import { spawnSync } from 'node:child_process';
import { test } from 'vitest';

const hasSandbox =
  spawnSync('sh', ['-c', 'bwrap --dev-bind / / true && socat -V && rg --version']).status === 0;

export const testWithSandbox = test.skipIf(!hasSandbox && !process.env.CI);
