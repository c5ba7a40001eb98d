import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { FOREVER, gate } from '../rig/world.ts';
import { createFleet, testWithSshd } from './rig.ts';

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==',
  'base64',
);

testWithSshd('one list and one inbox approve, steer and interrupt across three hosts', async () => {
  const held = gate();
  const { laptop, hosts } = await createFleet(['a', 'b', 'c'], {
    Ask: [[{ run: 'touch approved', because: 'why' }]],
    Stream: [[{ say: 'Streaming' }, held, { run: 'true' }]],
    Hang: [[{ say: 'Hanging' }, FOREVER]],
  });
  const start = (host, text) =>
    laptop.start('work', text, '--host', host, '--cwd', 'project', '--agent', 'codex');
  const [asker] = [await start('a', 'Ask'), await start('b', 'Stream'), await start('c', 'Hang')];
  await laptop.start('work', 'Hello', '--agent', 'codex');
  expect(asker).toMatchObject({ id: expect.stringMatching(/^a:\w+$/), host: 'a', cwd: hosts.a.project });

  expect((await laptop.reeve(['wait', asker.id])).exitCode).toBe(3);
  await laptop.run('wait', 'work');
  expect((await laptop.run('ls')).map(({ name }) => name)).toEqual(['work', 'a:work', 'b:work', 'c:work']);
  expect(await laptop.run('status')).toMatchObject({
    needsYou: 1,
    working: 2,
    idle: 1,
    requests: 1,
    unreached: [],
  });
  const [request] = await laptop.run('inbox');
  await laptop.run('approve', request.id);
  await laptop.run('wait', 'work', '--host', 'a');
  expect([request.session, hosts.a.file('approved'), laptop.file('approved')]).toEqual([asker.id, '', null]);
  expect(await laptop.run('rewind', 'a:work')).toMatchObject({ outcome: 'done', turns: [1] });
  expect(hosts.a.file('approved')).toBeNull();

  await laptop.run('send', 'b:work', 'Mind the tests');
  held.open();
  await hosts.b.untilModelHears('Mind the tests');
  await hosts.c.untilModelHears('Hang');
  expect(await laptop.run('interrupt', 'c:work')).toMatchObject({ state: 'idle', activity: 'Interrupted' });

  const namesFrom = async (...args) => (await laptop.run(...args)).map(({ name }) => name);
  expect(await namesFrom('archive', 'a:work', 'work', 'c:work')).toEqual(['a:work', 'work', 'c:work']);
  expect(await namesFrom('ls')).toEqual(['b:work']);
  expect(await namesFrom('ls', '--archived', '--host', 'a', '--repo', 'project/src')).toEqual(['a:work']);
  expect((await laptop.reeve(['unarchive', 'a:work', 'c:work', '--host', 'a'])).exitCode).toBe(2);
  await laptop.run('unarchive', 'work', 'a:work', 'c:work');

  expect(await laptop.run('ledger')).toMatchObject([{ request: request.id, sessionName: 'a:work' }]);
  expect([await hosts.a.run('ledger'), await laptop.run('ledger', '--host', 'local')]).toEqual([
    [expect.anything()],
    [],
  ]);
  await expect.poll(() => laptop.run('search', 'Mind the')).toMatchObject([{ name: 'b:work' }]);

  hosts.b.wire.cut({ forGood: true });
  expect(await laptop.reeve(['pause'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Paused everywhere but on b,'),
  });
  for (const [world, paused] of [
    [laptop, true],
    [hosts.a, true],
    [hosts.b, false],
  ])
    expect((await world.reeve(['grant', 'ls'])).stdout.includes('paused')).toBe(paused);
  expect(await laptop.reeve(['ls'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('c:work'),
    stderr: expect.stringContaining('Cannot reach b'),
  });
  expect((await laptop.reeve(['status'])).stdout).toContain('not reached: b');
});

testWithSshd(
  "images, grants, goals and diffs work there, with that machine's environment and despite its clock",
  async () => {
    const { laptop, addHost } = await createFleet([], {
      'GOAL: continue': [[{ run: 'echo "[$SECRET]" > made' }], [{ say: 'GOAL: done' }]],
    });
    const skew = join(laptop.root, 'skew.cjs');
    writeFileSync(skew, 'const { now } = Date; Date.now = () => now() + 3 * 3_600_000;');
    const box = await addHost('box', { NODE_OPTIONS: `--require=${skew}` });
    await box.git('init');
    laptop.env.SECRET = 'of the laptop';
    writeFileSync(join(laptop.project, 'shot.png'), PIXEL);

    const before = Date.now();
    const session = await laptop.start(
      's',
      'Look',
      '--host',
      'box',
      '--cwd',
      '~/project',
      '--agent',
      'codex',
      '--image',
      'shot.png',
    );
    await laptop.run('wait', 'box:s');
    expect(box.calls.at(-1).body).toContain('data:image/png');
    const grant = await laptop.run(
      'grant',
      'add',
      '--session',
      'box:s',
      '--command',
      'ls',
      '--for',
      '1h',
      '--uses',
      '1',
    );
    for (const time of [session.createdAt, grant.expiresAt - 3_600_000])
      expect(Math.abs(time - before)).toBeLessThan(600_000);
    expect((await box.run('ls'))[0].createdAt - before).toBeGreaterThan(2 * 3_600_000);
    expect(await laptop.run('grant', 'ls')).toMatchObject([
      { id: grant.id, state: 'active', session: session.id },
    ]);
    await laptop.run('grant', 'revoke', grant.id);
    expect(await box.run('grant', 'ls')).toEqual([]);
    const there = ['--host', 'box', '--repo', 'project'];
    expect(await laptop.run('grant', 'suggest', ...there)).toEqual([]);
    await laptop.run('grant', 'add', '--domain', 'example.com', '--always', ...there);
    expect((await laptop.reeve(['grant', 'ls'])).stdout).toContain(`never    repo box:${box.project}`);

    await laptop.run('goal', 'set', 'box:s', 'Make it', '--check', 'test -e made');
    await laptop.run('wait', 'box:s');
    expect((await laptop.run('goal', 'show', 'box:s')).state).toBe('verified');
    expect((await laptop.run('diff', 'box:s')).diff).toContain('+[]');
    expect(await laptop.run('rename', 'box:s', 'box:t')).toMatchObject({ name: 'box:t' });

    await laptop.run('host', 'rm', 'box');
    expect([await laptop.run('ls'), (await box.run('ls'))[0].name]).toEqual([[], 't']);
  },
);

testWithSshd('each way in which a host cannot be reached gets one sentence with the fix', async () => {
  const { laptop, ssh, hosts } = await createFleet(['good']);
  const { command } = JSON.parse(readFileSync(join(laptop.env.REEVE_HOME, 'hosts.json'), 'utf8')).hosts[0];
  await ssh.addTarget('unknown', ['HostKeyAlias never-seen']);
  await ssh.addTarget('changed', ['HostKeyAlias changed']);
  await ssh.addTarget('password', [`IdentityFile ${ssh.strangerKey}`]);
  await ssh.addTarget('refused', [`IdentityFile ${ssh.strangerKey}`, 'PreferredAuthentications publickey']);
  (await ssh.addTarget('down')).cut({ forGood: true });
  await ssh.addTarget('nowhere', ['ProxyCommand sh -c "echo ssh: Could not resolve hostname nowhere >&2"']);

  const cases = [
    ['unknown', command, 'host key is not known yet; run `ssh unknown`'],
    ['changed', command, 'host key has changed'],
    ['password', command, 'would ask for a password'],
    ['refused', command, 'ssh-add'],
    ['down', command, 'check that it is up'],
    ['nowhere', command, 'no machine is known as nowhere'],
    ['good', '/no/such/reeve', 'does not run there'],
    ['good', `echo 'reeve-relay {"version":"9.9","trouble":"Full\\u001b[2J."}' #`, 'On x: Full.'],
    ['good', 'true', 'ended without answering'],
    ['-oProxyCommand=x', command, 'one word as ssh takes it'],
  ];
  for (const [target, there, sentence] of cases) {
    const { stderr, failed } = await laptop.reeve(['host', 'add', '--command', there, '--', 'x', target]);
    expect([failed, stderr, stderr.split('\n').length]).toEqual([true, expect.stringContaining(sentence), 1]);
  }
  expect((await laptop.reeve(['ls', '--host', 'god'])).stderr).toContain('There is no host "god"');

  await laptop.run(
    'host',
    'add',
    'chatty',
    'good',
    '--command',
    `printf 'Welcome\\n{"no":"end of line"}\\033[2J'; echo warning >&2; ${command}`,
  );
  await hosts.good.run('daemon', 'stop');
  const idle = { reachable: true, running: false };
  expect(await laptop.run('host', 'ls')).toMatchObject([
    { name: 'good', ...idle },
    { name: 'chatty', ...idle },
  ]);
  expect([(await laptop.run('status')).unreached, (await hosts.good.run('status')).running]).toEqual([
    [],
    false,
  ]);
});

testWithSshd("a backlog file is read here, and its tasks are done in the host's directories", async () => {
  const { laptop, hosts } = await createFleet(['box']);
  hosts.box.configure('[backlog]\nmin_free_memory_mb = 0\n');
  writeFileSync(
    join(laptop.project, 'a.toml'),
    'id = "night"\ncwd = "project"\n[[tasks]]\nid = "a"\nprompt = "A"',
  );
  await laptop.run('backlog', 'load', 'a.toml', '--host', 'box', '--agent', 'codex');
  const [task] = await laptop.run('backlog', 'wait', 'box:night');
  expect(task).toMatchObject({ state: 'done', session: expect.stringMatching(/^box:/) });
  expect(await laptop.run('wait', task.session)).toMatchObject({ cwd: hosts.box.project });
  expect((await laptop.reeve(['backlog', 'retry', 'box:a'])).stderr).toContain('a is done');
});
