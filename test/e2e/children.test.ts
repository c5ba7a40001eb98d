import { expect, test } from 'vitest';
import { openDashboard } from '../rig/dashboard.ts';
import { createWorld } from '../rig/world.ts';

test('a child stands under its parent, and its request and the report name that', async () => {
  const input = { id: 'cart', agent: 'codex', prompt: 'Add a cart' };
  const world = await createWorld({
    'Have a cart made': [[{ server: 'reeve', mcp: 'delegate', input }], [{ say: 'Handed over.' }]],
    'Add a cart': [[{ run: 'touch cart.txt' }], [{ say: 'Four wheels.' }]],
  });
  await world.git('init', '-b', 'main');
  await world.git('commit', '--allow-empty', '-m', 'Begin');
  const flags = ['--agent', 'codex', '--worktree', '--delegate', '2', '--approvals', 'strict'];
  await world.start('lead', 'Have a cart made', ...flags);
  const dashboard = await openDashboard(world);
  await dashboard.waitFor('└ ◆ cart');
  await dashboard.pressUntil('\t', () => dashboard.screen().includes('from cart (child of lead)'));
  await dashboard.waitFor('The run of task cart started.');
  await expect
    .poll(async () => (await world.call('report/read', { since: 0 })).notLanded)
    .toContainEqual(expect.objectContaining({ name: 'lead/cart', state: 'needs-you' }));
});
