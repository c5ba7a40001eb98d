import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { createWorld } from '../rig/world.ts';

test('one command in two worktrees is one request, which A or --always answers from then on', async () => {
  const world = await createWorld({ check: [[{ run: 'npm test' }]], tidy: [[{ run: 'rm -r build' }]] });
  writeFileSync(join(world.project, 'package.json'), '{ "scripts": { "test": "true" } }');
  for (const command of ['init -b main', 'add .', 'commit -m first']) await world.git(...command.split(' '));
  const names = ['one', 'two'];
  for (const name of names) await world.start(name, 'check', '--agent', 'claude', '--worktree');
  const bothAre = (state: string) => Promise.all(names.map((name) => world.untilState(name, state)));
  const askBoth = async () => {
    for (const name of names) await world.run('send', name, 'check');
    await bothAre('needs-you');
  };
  const deciders = async () => (await world.run('ledger')).map(({ by }: { by: string }) => by).sort();
  await bothAre('needs-you');

  expect((await world.reeve(['inbox'])).stdout).toMatch(/^2 sessions want to run npm test\n/);
  expect(await world.run('inbox')).toHaveLength(2);
  const dashboard = await openDashboard(world);
  dashboard.write(KEYS.tab);
  await dashboard.waitFor('not approved before · answers all 2');
  await dashboard.pressUntil('y', async () => (await deciders()).length > 0);
  await bothAre('idle');
  expect(await deciders()).toEqual(['person', 'person']);

  await askBoth();
  await dashboard.waitFor('2 sessions want to run');
  dashboard.write(KEYS.tab);
  await dashboard.waitFor(
    /A always, for every agent in ~\/project: run npm test …\s+approved 2 times before/,
  );
  await dashboard.pressUntil('A', async () => (await world.call('grant/list', {})).length > 0);
  await bothAre('idle');
  expect(await deciders()).toEqual(['grant', 'person', 'person', 'person']);
  dashboard.write('\x18');
  await dashboard.waitFor('Taken back');

  await askBoth();
  const { stdout } = await world.reeve(['approve', (await world.untilRequest('one')).id, '--always']);
  expect(stdout).toMatch(
    /run npm test …\nThat also answered 1 waiting request.\nTo take it back: reeve grant revoke/,
  );
  await bothAre('idle');

  await world.run('send', 'one', 'tidy');
  const refusal = await world.reeve(['approve', (await world.untilRequest('one')).id, '--always']);
  expect(refusal).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('No standing grant is offered'),
  });
  expect((await world.reeve(['inbox'])).stdout).toContain('! Dangerous: this command');
});
