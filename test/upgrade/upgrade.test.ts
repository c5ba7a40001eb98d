/** A released build has started the work, and from then on the person has only this one. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createFleet, testWithSshd } from '../hosts/rig.ts';
import { openDashboard } from '../rig/dashboard.ts';
import { commandFor } from '../rig/ssh.ts';
import { createWorld } from '../rig/world.ts';
import { buildRelease, describeRelease, RELEASES } from './releases.ts';
import { logged, logging, runnerOf, servers, warnings } from './rig.ts';

const AGENTS = ['codex', 'opencode', 'claude'];

const SCENES = {
  'Begin.': [[{ say: 'I need the log.' }, logging('work', 'begun by $MINE')]],
  'Sign.': [[logging('work', 'signed by $MINE')]],
  'GOAL: continue': [[{ say: 'GOAL: done' }]],
};

for (const release of RELEASES) {
  describeRelease(release, 'with a supervisor of', () => {
    test('an edited command and an effort are refused, as it would go on without them', async () => {
      const world = await createWorld(SCENES);
      const old = runnerOf(world, (await buildRelease(release)).launcher);
      await old('new', 'Begin.', '--name', 'a', '--agent', 'codex');
      const { id } = await world.untilRequest('a');
      for (const words of [
        ['approve', id, '--command', 'true'],
        ['send', 'a', 'Think hard.', '--effort', 'high'],
      ]) {
        expect(await world.reeve(words)).toMatchObject({
          exitCode: 1,
          stderr: expect.stringMatching(/lacks.*reeve daemon restart/s),
        });
      }
      expect(await world.record('a')).toMatchObject({ requests: [{ id }], outbox: [] });
      expect(logged(world, 'work')).toEqual([]);
    });

    test('this build reads and answers, replaces it, and all the work is done once', async () => {
      const world = await createWorld(SCENES);
      const { launcher } = await buildRelease(release);
      await runnerOf(world, launcher)('daemon', 'start');
      for (const agent of AGENTS) {
        const old = runnerOf(world, launcher, { MINE: agent });
        const check = `until test -e "$HOME/restarted"; do sleep 0.1; done; test "$MINE" = ${agent}`;
        await old('new', `You are ${agent}. Begin.`, '--name', agent, '--agent', agent);
        await old('send', agent, 'Queued before.', '--follow-up');
        await old('goal', 'set', agent, 'Finish', '--check', check, '--budget-turns', '6');
      }
      await expect.poll(() => world.run('inbox')).toHaveLength(3);
      const { pid } = await world.run('daemon', 'status');
      const oldServers = servers(world);
      const requests = {};
      for (const agent of AGENTS) requests[agent] = (await world.untilRequest(agent)).id;

      expect(await world.run('ls')).toMatchObject(AGENTS.map(() => ({ state: 'needs-you' })));
      for (const agent of AGENTS) {
        expect(await world.items(agent)).toContainEqual(expect.objectContaining({ text: 'I need the log.' }));
        await world.run('send', agent, 'Queued after.', '--follow-up');
      }
      await world.run('pause');
      expect(await world.call('overview/read', {})).toMatchObject({ paused: true });
      await world.run('unpause');
      expect(await world.call('overview/read', {})).toMatchObject({ paused: false });
      expect((await world.reeve(['doctor'])).stdout).toMatch(/older.*reeve daemon restart/s);
      expect(await world.reeve(['resume', 'codex', '--env'])).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(/lacks.*reeve daemon restart/s),
      });

      expect(await world.reeve(['archive', 'codex'])).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining('reeve daemon restart'),
      });
      expect(await world.run('ls', '--repo', world.project)).toMatchObject(
        AGENTS.map(() => ({ repo: world.project, archived: false })),
      );

      const dashboard = await openDashboard(world);
      for (const text of [...AGENTS, 'older']) await dashboard.waitFor(text);
      await dashboard.select('claude');
      await dashboard.waitFor('You are claude.');

      await world.run('approve', requests.claude);
      await expect.poll(() => logged(world, 'work')).toEqual(['begun by claude']);
      expect(await world.run('daemon', 'status')).toMatchObject({ pid });

      expect(await world.reeve(['daemon', 'restart'])).toMatchObject({
        exitCode: 0,
        stdout: expect.stringContaining('Reopen any dashboard of 0.1.0'),
      });
      expect((await world.run('daemon', 'status')).pid).not.toBe(pid);
      writeFileSync(join(world.root, 'restarted'), '');
      for (const agent of ['codex', 'opencode']) {
        await expect.poll(async () => (await world.record(agent)).session.link).toBe('open');
        await world.run('approve', requests[agent]);
      }
      for (const agent of AGENTS) {
        await world.run('wait', agent);
        expect(await world.run('goal', 'show', agent)).toMatchObject({ state: 'verified' });
        await world.run('send', agent, 'Sign.');
        await world.run('approve', (await world.untilRequest(agent)).id);
        await world.run('wait', agent);

        const opening = `You are ${agent}. Begin.`;
        const { messages } = world.calls.findLast(({ messages }) => messages[0] === opening);
        const endings = messages.map((text) => text.split('\n').at(-1));
        expect(endings.filter((text) => text !== 'GOAL: continue')).toEqual([
          opening,
          'Queued before.',
          'Queued after.',
          'Sign.',
        ]);
        expect(new Set(Object.values(await world.deliveries(agent)))).toEqual(new Set(['delivered']));
        expect(await warnings(world, agent)).toEqual([]);
      }
      expect(logged(world, 'work').sort()).toEqual(
        AGENTS.flatMap((agent) => [`begun by ${agent}`, `signed by ${agent}`]).sort(),
      );
      expect(servers(world).filter((server) => oldServers.includes(server))).toEqual([]);
      await dashboard.waitFor('signed by');
      expect(dashboard.screen()).not.toContain('older');

      await dashboard.close();
      await world.run('daemon', 'stop');
      expect(world.processes()).toEqual([]);

      // Nothing that an agent's process had added counts as the session's own.
      for (const agent of AGENTS) {
        const resumed = await runnerOf(world, undefined, { MINE: agent })('resume', agent);
        expect(resumed).toMatchObject({ name: agent, lostVariables: [] });
      }
    }, 600_000);

    testWithSshd('on a host, this build reads and answers through the relay of that release', async () => {
      const { laptop, ssh } = await createFleet([]);
      const host = await createWorld(SCENES);
      const { launcher } = await buildRelease(release);
      const old = runnerOf(host, launcher, { MINE: 'the host' });
      await old('new', 'Begin.', '--name', 'far', '--agent', 'codex');
      await ssh.addTarget('box');
      await laptop.run('host', 'add', 'box', 'box', '--command', commandFor(host.env, launcher));

      await expect.poll(() => laptop.run('inbox')).toHaveLength(1);
      expect(await laptop.run('ls')).toMatchObject([{ host: 'box', state: 'needs-you' }]);
      expect(await laptop.items('box:far')).toContainEqual(
        expect.objectContaining({ text: 'I need the log.' }),
      );
      await laptop.run('pause');
      expect(await host.call('overview/read', {})).toMatchObject({ paused: true });
      await laptop.run('unpause');
      expect((await laptop.reeve(['resume', 'box:far', '--env'])).stderr).toMatch(
        /box.*reeve daemon restart/s,
      );
      expect(await laptop.reeve(['daemon', 'restart', '--host', 'box'])).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(/box has Reeve 0\.1\.0.*Upgrade Reeve there/),
      });
      const dashboard = await openDashboard(laptop);
      await dashboard.waitFor('I need the log.');

      await laptop.run('send', 'box:far', 'And then.', '--follow-up');
      await laptop.run('approve', (await laptop.run('inbox'))[0].id);
      await laptop.run('wait', 'box:far');
      expect([logged(host, 'work'), host.heard()]).toEqual([['begun by the host'], ['Begin.', 'And then.']]);
      expect(await old('daemon', 'status')).toMatchObject({ version: release.version });
    });
  });
}
