import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { findSession } from '../../src/client/lookup.ts';
import { RemoteSource } from '../../src/hosts/remote-source.ts';
import { commandFor } from '../rig/ssh.ts';
import { createFleet, testWithSshd } from './rig.ts';

const sshsOf = (world) => world.processes().filter(({ command }) => / relay\b/.test(command));

testWithSshd("a link ends with its client, and spares the person's other logins", async () => {
  const { laptop, ssh, hosts } = await createFleet(['box']);
  const hanging = laptop.reeve([
    'host',
    'add',
    'x',
    'box',
    '--command',
    'while kill -0 $PPID; do sleep 1; done #',
  ]);
  await expect.poll(() => sshsOf(laptop).some(({ command }) => command.includes('while'))).toBe(true);
  hanging.kill('SIGINT');
  expect((await hanging).signal).toBe('SIGINT');
  await expect.poll(() => sshsOf(laptop)).toEqual([]);

  await ssh.addTarget('shared', ['ControlMaster auto', `ControlPath ${join(laptop.root, 'master')}`]);
  const host = { name: 'shared', target: 'shared', command: commandFor(hosts.box.env) };
  const source = RemoteSource.to(host, laptop.env);
  onTestFinished(() => source.close());
  await source.ready();
  const mark = join(laptop.root, 'logged-in');
  const login = execa(join(ssh.bin, 'ssh'), ['shared', `touch ${mark}; cat`], { reject: false });
  onTestFinished(() => void login.kill());
  await expect.poll(() => existsSync(mark)).toBe(true);
  source.close();
  await expect.poll(() => sshsOf(hosts.box)).toEqual([]);
  login.stdin.end('still here');
  expect((await login).stdout).toBe('still here');
  await expect.poll(() => sshsOf(laptop)).toEqual([]);
});

testWithSshd('those who follow a host see its new command and its absence', async () => {
  const { laptop, hosts, attach } = await createFleet(['box']);
  const { box } = hosts;
  await box.start('s', 'Hello', '--agent', 'codex');
  const { source, record } = await attach();
  source.follow([{ session: record('box:s').session.id, subagent: null }]);
  source.setHosts([{ name: 'box', target: 'box', command: `exec ${commandFor(box.env)}` }]);
  await box.run('send', 's', 'Again');
  await expect.poll(() => JSON.stringify(source.state.transcripts)).toContain('Again');

  await box.run('wait', 's');
  await box.run('rm', 's');
  expect(await laptop.run('import', '--host', 'box', '--agent', 'codex', '--cwd', 'project')).toHaveLength(1);
  await box.run('new', '--name', 't', '--agent', 'codex');
  expect((await laptop.reeve(['ls'])).stdout).toContain(' ~/project');

  const watching = laptop.reeve(['watch', '--json']);
  onTestFinished(() => void watching.kill());
  let printed = '';
  watching.stdout.on('data', (text) => {
    printed += text;
  });
  await expect.poll(() => printed).toContain('"stale":false');
  box.wire.cut({ forGood: true });
  await expect.poll(() => printed).toContain('"stale":true');
});

test('a name that two hosts have needs its host', () => {
  const records = ['a', 'b'].map((host) => ({ session: { id: `${host}:1f`, name: `${host}:work` } }));
  expect(findSession({ records }, 'b:work').session.id).toBe('b:1f');
  expect(() => findSession({ records }, 'work')).toThrow('a:work and b:work');
});
