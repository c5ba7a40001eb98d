/** Goals and runs that begin while their worktree is still being set up. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startShop } from '../work/rig.ts';
import { check } from './rig.ts';

const INSTALLS = 'until test -e go; do sleep 0.02; done; echo true > installed; chmod +x installed';
const shopWith = (setup: string) => startShop({ config: `[worktrees]\nsetup = "${setup}"\n` });
const draftWith = (command: string) => ({ objective: 'Fix', criteria: [check(command)] });

test.each([
  ['./installed', { state: 'active', turns: 1 }],
  ['./absent', { state: 'needs-you', turns: 0, reason: expect.stringContaining('no command `./absent`') }],
])('the check %s is looked for once the set-up is done', async (command, outcome) => {
  const { shop, puppet, call } = await shopWith(INSTALLS);
  const { id } = await call('session/create', { cwd: shop.path, name: 'a', worktree: true });
  const session = () => puppet.overview().records.find((record) => record.session.id === id).session;
  await call('goal/set', { session: id, draft: draftWith(command) });
  expect(session().goal).toMatchObject({ state: 'active', turns: 0 });
  writeFileSync(join(session().cwd, 'go'), '');
  await expect.poll(() => session().goal).toMatchObject(outcome);
});

test.each([
  ['its set-up fails', 'false', 'set-up command failed'],
  ['its check is missing', 'true', 'no command `./absent`'],
])('a run fails before any turn if %s', async (_, setup, reason) => {
  const { shop, puppet, call } = await shopWith(setup);
  await call('run/start', {
    id: 'job',
    cwd: shop.path,
    worktree: true,
    settings: {},
    turns: [{ prompt: 'Go', plan: false }],
    goal: draftWith('./absent'),
    grants: [],
    wait: false,
  });
  expect(await call('run/wait', { run: 'job' })).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining(reason),
  });
  expect(puppet.received.filter(([method]) => method === 'send')).toEqual([]);
});
