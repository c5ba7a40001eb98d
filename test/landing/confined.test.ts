import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { testWithSandbox } from '../rig/sandbox.ts';
import { createWorld } from '../rig/world.ts';

testWithSandbox.each(['codex', 'claude'])(
  "the checks of a sandboxed %s session write their tree, and not the person's checkout or branches",
  async (agent) => {
    const world = await createWorld({
      'Add a cart': [[{ run: 'echo cart > cart.txt' }], [{ say: 'I added a cart.' }]],
    });
    writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
    await world.git('init', '--initial-branch', 'main');
    await world.git('commit', '--allow-empty', '--message', 'Start');
    await world.start('cart', 'Add a cart', '--agent', agent, '--worktree', '--sandbox');
    await world.run('wait', 'cart');

    const checks = [
      'test -e cart.txt && touch built && git status --short',
      `! touch '${world.project}/touched' && ! git -C '${world.project}' branch made`,
    ];
    const landed = await world.reeve(['land', 'cart', ...checks.flatMap((check) => ['--check', check])]);
    expect(landed, landed.stdout + landed.stderr).toMatchObject({ exitCode: 0 });
    expect([world.file('cart.txt'), existsSync(join(world.project, 'touched'))]).toEqual(['cart\n', false]);
    expect((await world.git('log', '-1', '--format=%s')).stdout).toBe('Add a cart');
  },
);
