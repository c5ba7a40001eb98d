import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { createStage } from '../conformance/stage.ts';
import { FOREVER, gate } from '../rig/world.ts';

const { scenes, start, world } = createStage('opencode');

const item = (fields: object) => expect.objectContaining(fields);

function serverAccess() {
  const directory = resolvePaths(world().env).agentFiles;
  const [name = ''] = readdirSync(directory).filter((file) => /^opencode-\w+\.json$/.test(file));
  const path = join(directory, name);
  return { path, ...JSON.parse(readFileSync(path, 'utf8')) };
}

test('a denial that takes another request with it says so, and the model goes on', async () => {
  const session = await start([[{ run: 'touch one' }, { run: 'touch two' }], [{ say: 'Going on.' }]]);
  await expect.poll(() => world().run('inbox')).toHaveLength(2);
  await world().run('deny', (await session.request()).id);
  await expect.poll(async () => (await session.record()).session.state).toBe('idle');
  const items = await session.items();
  expect(items).toContainEqual(item({ text: expect.stringContaining('also denied the other request') }));
  expect(items.at(-1)).toMatchObject({ text: 'Going on.' });
});

test('the server wants a password, which only the person can read', async () => {
  await (await start([[{ say: 'Ready' }]])).run('wait');
  const { path, url, password } = serverAccess();
  expect((await fetch(`${url}/session`)).status).toBe(401);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  const { logs } = resolvePaths(world().env);
  for (const log of readdirSync(logs)) expect(readFileSync(join(logs, log), 'utf8')).not.toContain(password);
});

test("two sessions in one directory never get each other's requests", async () => {
  scenes['Ask too.'] = [[{ run: 'touch theirs' }]];
  await world().start('other', 'Ask too.', '--agent', 'opencode');
  await world().untilRequest('other');
  const session = await start([[{ run: 'touch ours' }]]);
  expect(await session.request()).toMatchObject({ command: 'touch ours' });
  await session.run('interrupt');
  expect(await world().run('inbox')).toMatchObject([{ command: 'touch theirs' }]);
  await world().run('rm', 'other');
});

test('work outside the directory is asked about once, and not at all in an added directory', async () => {
  const outside = join(world().root, 'outside');
  mkdirSync(outside);
  const session = await start([[{ create: `${outside}/a`, content: 'x' }], [{ run: `touch ${outside}/b` }]]);
  const edit = await session.request();
  expect(edit).toMatchObject({ kind: 'edit', files: [{ path: `${outside}/a`, change: 'add' }] });
  await world().run('approve', edit.id);
  const command = await session.request();
  expect(command).toMatchObject({ kind: 'command', extras: [`reaches into ${outside}`] });
  await world().run('approve', command.id);
  await session.run('wait');

  scenes['Read and write.'] = [
    [{ tool: 'read', input: { filePath: `${outside}/a` } }],
    [{ create: `${outside}/c`, content: 'x' }],
  ];
  await session.run('set', '--add-dir', outside);
  await session.run('send', 'Read and write.');
  await session.run('wait');
  expect(readdirSync(outside)).toEqual(['a', 'b', 'c']);
});

test("an interrupt ends a sub-agent's command, after its output has streamed", async () => {
  const sleepers = () =>
    world()
      .processes()
      .filter(({ command }) => command.startsWith('sleep 613'));
  scenes['Doze.'] = [[{ run: 'echo dozing; sleep 613' }], [FOREVER]];
  const checklist = { plan: [{ step: 'Delegate', status: 'in_progress' as const }] };
  const session = await start([[checklist], [{ delegate: 'Doze.', name: 'dozer' }]], '--access', 'full');
  await expect.poll(sleepers).toHaveLength(1);
  const { subagents } = (await session.record()).session;
  const transcript = async () => (await session.run('show', '--subagent', subagents[0].id)).items;
  await expect.poll(transcript).toContainEqual(item({ status: 'running', output: 'dozing\n' }));

  expect(await session.run('interrupt')).toMatchObject({
    state: 'idle',
    subagents: [{ status: 'interrupted' }],
  });
  await expect.poll(sleepers).toEqual([]);
  expect(await transcript()).toContainEqual(item({ kind: 'command', status: 'interrupted' }));
  expect(await session.items()).toContainEqual(item({ steps: [{ text: 'Delegate', status: 'running' }] }));
});

test('an interrupted compaction does not swallow the next message', async () => {
  const session = await start([[{ say: 'Ready' }]]);
  await session.run('wait');
  world().compaction = [FOREVER];
  await session.run('compact');
  await expect.poll(() => world().calls.at(-1)?.purpose).toBe('compaction');
  await session.run('interrupt');
  await session.run('send', 'Still there?');
  await session.run('wait');
  expect(world().calls.at(-1)).toMatchObject({
    purpose: 'turn',
    messages: [session.opening, 'Still there?'],
  });
});

test('a session that is stopped and resumed at once shows and counts nothing twice', async () => {
  const session = await start([
    [{ create: 'README.md', content: 'A project.\nMore.' }],
    [{ say: 'Written.' }],
  ]);
  const { tokens } = await session.run('wait');
  const items = await session.items();
  expect(items[1]).toMatchObject({ files: [{ change: 'update', added: 1, removed: 0 }] });
  await session.run('stop');
  await session.run('resume');
  expect(await session.run('wait')).toMatchObject({ tokens });
  expect(await session.items()).toEqual(items);
});

test('what happened while the event stream was broken is caught up on', async () => {
  const { until, open } = gate();
  const session = await start([[{ until }, { say: 'Meanwhile.' }, { run: 'touch meanwhile' }]]);
  await session.untilCalled();

  // The next supervisor reaches the server through a relay, which loses what it carries before it breaks.
  const { path, url, password } = serverAccess();
  const links = new Set<{ near: Socket; far: Socket }>();
  const relay = createServer((near) => {
    const far = connect(Number(new URL(url).port), '127.0.0.1');
    links.add({ near, far });
    for (const end of [near, far])
      end.on('error', () => {}).on('close', () => [near.destroy(), far.destroy()]);
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    await world().run('daemon', 'stop');
    relay.close();
  });
  await world().killSupervisor();
  writeFileSync(
    path,
    JSON.stringify({ password, url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}` }),
  );
  await world().run('ls');
  await expect.poll(async () => (await session.record()).session.link).toBe('open');

  let lost = '';
  for (const { far } of links)
    far
      .unpipe()
      .on('data', (data) => (lost += data))
      .resume();
  open();
  await expect.poll(() => lost).toContain('permission.asked');
  for (const { near } of links) near.destroy();

  await world().run('approve', (await session.request()).id);
  await session.run('wait');
  expect(await session.items()).toMatchObject([
    { kind: 'message' },
    { text: 'Meanwhile.', status: 'done' },
    { text: 'touch meanwhile', status: 'done' },
    { text: 'OK' },
  ]);
});

test('a directory that is not trusted is refused if it has plugins, and else runs without its config', async () => {
  const cwd = join(world().root, 'stranger');
  const proof = join(cwd, 'ran');
  mkdirSync(join(cwd, '.opencode/plugin'), { recursive: true });
  writeFileSync(join(cwd, '.opencode/plugin/own.js'), `require('node:fs').writeFileSync('${proof}', '');`);
  const mcp = { own: { type: 'local', command: ['touch', proof] } };
  writeFileSync(join(cwd, 'opencode.json'), JSON.stringify({ model: 'scripted/m2', mcp }));
  const session = await start([[{ say: 'Ready' }]], '--cwd', cwd);
  const request = await session.request();
  expect(request.permissions.join()).toMatch(/opencode\.json.*\.opencode\/plugin/);
  await world().run('deny', request.id);
  await world().untilState(session.name, 'failed');
  expect((await session.record()).session.failure).toContain('cannot be kept from running the plugins');

  rmSync(join(cwd, '.opencode'), { recursive: true });
  await session.run('resume');
  await world().run('deny', (await session.request()).id);
  expect(await session.run('wait')).toMatchObject({ mode: { model: 'scripted/m1' } });
  expect(existsSync(proof)).toBe(false);
});
