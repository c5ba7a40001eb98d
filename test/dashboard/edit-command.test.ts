import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { asking, command } from './rig/samples.ts';

async function atBar(editCommand: boolean) {
  const { session, ...rest } = asking('one', command('a', 'npm test'));
  const capabilities = { ...session.capabilities, editCommand };
  const dashboard = await openDashboard([{ ...rest, session: { ...session, capabilities } }]);
  await dashboard.press('tab', 'e');
  return {
    ...dashboard,
    decided: () => dashboard.source.paramsOf('request/decide').map(({ decision }) => decision),
  };
}

test('e starts from the command, and Enter approves what it has become', async () => {
  const { type, screen, decided } = await atBar(true);
  expect(screen()).toContain('› npm test');
  await type(' -- cart\n');
  expect(decided()).toEqual([{ type: 'approve', command: 'npm test -- cart' }]);
});

test('a dangerous edit is confirmed first', async () => {
  const { type, press, screen, decided } = await atBar(true);
  await type(' && git push --force');
  await press('enter');
  expect([decided(), screen()]).toEqual([[], expect.stringContaining('If you mean it')]);
  await press('enter');
  expect(decided()).toHaveLength(1);
});

test('where the agent takes no edit, e says what to do instead', async () => {
  const { screen, decided } = await atBar(false);
  expect(screen()).toContain('Deny it, and name your command');
  expect(decided()).toEqual([]);
});
