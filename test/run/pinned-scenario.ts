import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Stage } from '../conformance/stage.ts';

export function testPinnedSettings(agent: string, stage: Stage): void {
  test('what the agent writes by itself does not stop a run that pins its settings, and other instructions do', async () => {
    const world = stage.world();
    const instructions = join(world.project, 'AGENTS.md');
    const before = world.file('AGENTS.md');
    onTestFinished(() =>
      before === null ? rmSync(instructions, { force: true }) : writeFileSync(instructions, before),
    );
    stage.scenes['Pinned, second.'] = [
      () => {
        writeFileSync(instructions, 'Be brief.');
        return [{ say: 'Done.' }];
      },
    ];
    const task = join(world.root, 'pinned.json');
    const turns = ['first', 'second', 'third'].map((word) => ({ prompt: `Pinned, ${word}.` }));
    writeFileSync(task, JSON.stringify({ agent, pin_settings: true, turns }));
    const { stderr, exitCode } = await world.reeve(['run', '--task', task]);

    expect(exitCode, stderr).toBe(3);
    expect(stderr).toContain(`pinned, and ${instructions} ${before === null ? 'is new' : 'has changed'}.`);
    expect(world.calls.flatMap(({ messages }) => messages).join()).not.toContain('Pinned, third.');
  });
}
