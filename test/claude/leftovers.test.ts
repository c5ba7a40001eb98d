import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { STARTED_BY } from '../../src/agents/claude/process.ts';
import { hasVariable } from '../../src/system/process-table.ts';

test("a process of Reeve's own is known by its variable in a home with accents", async () => {
  const files = '/home/josé/reeve';
  const child = execa('sleep', ['60'], { env: { [STARTED_BY]: files }, reject: false });
  onTestFinished(() => void child.kill());
  // Linux shows a process's variables a moment after its start has been reported.
  await expect.poll(() => hasVariable(child.pid, `${STARTED_BY}=${files}`)).toBe(true);
});
