/** A night's mishaps, on the real agents. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { testWithSandbox } from '../rig/sandbox.ts';
import { createWorld, FOREVER } from '../rig/world.ts';

testWithSandbox(
  'a run outlasts a usage limit of Codex and a silence of Claude Code, and is extended',
  async () => {
    const resetsAt = Date.now() + 3_600_000;
    const goalTurns = [[FOREVER], [{ say: 'GOAL: done' }]];
    const world = await createWorld({
      'Write the notes.': [[{ fail: 429, resetsAt }]],
      'go on from there.': [[{ run: 'echo written > notes.txt' }], [{ say: 'Written.' }]],
      'GOAL: continue': [() => goalTurns.shift() ?? []],
    });
    const profile = '[profiles.codex]\nagent = "codex"\nfallback = "claude"';
    world.configure(`${profile}\n[watchdogs]\nstall_after = "4s"`);
    const task = join(world.root, 'task.json');
    const goal = { objective: 'There are notes.', check: ['test -s notes.txt'], budget_failures: 1 };
    const terms = { id: 'night', name: 'a', agent: 'codex', cwd: world.project, approvals: 'granted' };
    writeFileSync(task, JSON.stringify({ ...terms, turns: [{ prompt: 'Write the notes.' }], goal }));

    const { stderr } = await world.reeve(['run', '--task', task]);
    expect(stderr).toMatch(/claude takes over from codex.*silent for 4s.*budget of failed turns/s);
    expect(readFileSync(join(world.project, 'notes.txt'), 'utf8')).toBe('written\n');

    world.configure(profile);
    expect((await world.reeve(['goal', 'extend', 'a'])).stdout).toContain('Run night goes on.');
    const { stdout } = await world.reeve(['run', '--task', task, '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ state: 'done', agent: 'claude', goal: { state: 'verified' } });
  },
);
