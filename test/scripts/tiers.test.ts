import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { SYSTEM_PATH } from '../rig/places.ts';
import { slowTests } from '../rig/tiers.ts';

test('a test is slow if a rig of its own leads to the real agents', () => {
  const slow = slowTests();
  expect(slow).toContain('test/conformance/codex.test.ts');
  expect(slow).toContain('test/claude/turns.test.ts');
  expect(slow).not.toContain('test/claude/deliveries.test.ts');
  expect(slow).not.toContain('test/scripts/tiers.test.ts');
});

if (process.env.REEVE_FAST_TESTS) {
  test('a fast test that loads the real agents after all is told what to do', async () => {
    await expect(import('../rig/pinned-agents.ts')).rejects.toThrow('run it with `npm test`');
  });

  test.each(['codex', 'claude', 'opencode'])("a fast test cannot start this machine's %s", (agent) => {
    for (const PATH of [process.env.PATH, SYSTEM_PATH]) {
      const { status, stderr } = spawnSync(agent, ['--version'], { env: { PATH }, encoding: 'utf8' });
      expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(`no real ${agent}`) });
    }
  });
}
