import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

test("Claude Code reviews Codex's work, and each outcome has its exit code", async () => {
  const finding = { file: 'cart.js', line: 1, text: 'It forgets the tax.' };
  const answers = [{ findings: [finding] }, { findings: [] }, { findings: [finding] }, 'No idea'];
  const world = await createWorld({
    'add "unable": "why".': [() => [{ say: JSON.stringify(answers.shift()) }]],
    'Your work is then reviewed again.': [[{ run: 'echo tax >> cart.js' }], [{ say: 'Mended.' }]],
  });
  await world.git('init', '-b', 'main');
  await world.start('cart', 'Add a cart', '--agent', 'codex', '--access', 'full');
  await world.run('wait', 'cart');
  writeFileSync(join(world.project, 'cart.js'), 'cart\n');
  const review = (...flags: string[]) => world.reeve(['review', 'cart', '--agent', 'claude', ...flags]);

  const passed = await review('--fix', '--json');
  expect(JSON.parse(passed.stdout)).toMatchObject({
    outcome: 'passed',
    rounds: 2,
    earlierFindings: [finding],
  });
  expect([passed.exitCode, world.file('cart.js')]).toEqual([0, 'cart\ntax\n']);
  expect(world.heard().at(-1)).toContain('Add a cart');
  expect(await world.items('cart')).toContainEqual(
    expect.objectContaining({ kind: 'message', from: 'review' }),
  );
  expect(await review()).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('- cart.js:1: It forgets'),
  });
  expect(await review('--fix')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('could not review'),
  });
  expect((await world.reeve(['usage'])).stdout).toContain('(partial)');
  expect(await world.run('report')).toMatchObject({
    notLanded: [{ name: 'cart', state: 'failed' }],
    reviews: [{ name: 'cart', outcome: 'could-not-review' }],
    spent: { partialCost: { unpricedTokens: expect.any(Number) } },
  });
});
