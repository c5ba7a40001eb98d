import { expect, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { openDashboard } from '../rig/dashboard.ts';
import { alter } from '../rig/stored.ts';
import { createWorld } from '../rig/world.ts';

test('a session that cannot be read is named everywhere, and the others go on', async () => {
  const world = await createWorld({ work: [[{ run: 'touch made', because: 'why' }]] });
  const { id } = await world.start('spoiled', 'remember me');
  await world.run('wait', 'spoiled');
  const { agentSessionId } = (await world.record('spoiled')).session;
  await world.start('sound', 'work');
  const request = await world.untilRequest('sound');
  await world.killSupervisor();
  alter(resolvePaths(world.env).store, `UPDATE sessions SET data = '{' WHERE id = '${id}'`);
  const said = async (...args: string[]) => {
    const { stdout, stderr } = await world.reeve(args);
    return stdout + stderr;
  };

  const nextStep = `\`reeve rm ${id}\` removes it`;
  expect(await said('ls')).toMatch(new RegExp(`${id} .* failed .*Cannot be read. ${nextStep}`));
  expect(await said('doctor')).toMatch(new RegExp(`✗ store +Session ${id} is set aside.* ${nextStep}`));
  expect(await said('send', id, 'hello')).toContain(nextStep);
  expect(await said('show', id)).toContain('remember me');
  const dashboard = await openDashboard(world);
  await dashboard.select(id);
  await dashboard.waitFor(`reeve rm ${id}`);

  await world.run('approve', request.id);
  await world.run('wait', 'sound');
  expect(world.file('made')).toBe('');

  await world.run('rm', id);
  expect(await world.run('ls')).toMatchObject([{ name: 'sound' }]);
  await world.run('stop', 'sound');
  await world.run('import', agentSessionId, '--name', 'again');
  expect(await said('show', 'again')).toContain('remember me');
});
