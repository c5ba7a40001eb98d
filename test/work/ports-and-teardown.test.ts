import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { findProcess } from '../../src/system/process-table.ts';
import { createWorld } from '../rig/world.ts';
import { startShop } from './rig.ts';

test('each worktree keeps a block of ports of its own, and none in which something listens', async () => {
  const { add, puppet, home } = await startShop();
  const [first, second] = await Promise.all([add('a'), add('b')]);
  const ports = [first, second].map((own) => own.session().worktree.port);
  expect(Math.abs(ports[0] - ports[1])).toBeGreaterThanOrEqual(10);
  await puppet.restartFrom({ HOME: home });
  const seen = [first, second].map(({ id }) =>
    Number(puppet.supervisor().runner(id).environment().REEVE_PORT),
  );
  expect(seen).toEqual(ports);

  await first.call('session/remove');
  const server = createServer();
  onTestFinished(() => void server.close());
  await new Promise<void>((resolve) => server.listen(ports[0] + 3, '127.0.0.1', resolve));
  const again = await add('a');
  expect(again.path).toBe(first.path);
  expect(ports).not.toContain(again.session().worktree.port);
});

test("what a session left running ends before the teardown, and the person's own shell stays", async () => {
  const teardown = 'ps -o stat= -p $(cat ~/pid) | grep -v Z > ~/running; echo $REEVE_PORT $PWD > ~/torn';
  const { shop, add, puppet } = await startShop({
    config: `[worktrees]\nsandbox = false\nteardown = "${teardown}"\n`,
  });
  const own = await add('a');
  const [left, shell] = [{ REEVE_PROCESS: 'an earlier agent' }, {}].map((mark) => {
    const env = { ...puppet.supervisor().runner(own.id).environment(), ...mark };
    const child = execa('sleep', ['600'], { cwd: own.path, env, extendEnv: false, reject: false });
    onTestFinished(() => void child.kill());
    return child.pid;
  });
  shop.write('../pid', String(left));
  const { port } = own.session().worktree;
  await own.call('session/remove');
  expect([shop.read('../running'), shop.read('../torn'), existsSync(own.path)]).toEqual([
    '',
    `${port} ${own.path}\n`,
    false,
  ]);
  expect(findProcess(shell)).toBeDefined();
});

test('from the command line, a worktree begins at a base, says what it lacks, and has its port in every command', async () => {
  const world = await createWorld();
  writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  for (const name of ['.gitignore', '.env']) writeFileSync(join(world.project, name), '.env\n');
  await world.git('init', '--initial-branch', 'main');
  await world.git('add', '.');
  await world.git('commit', '--message', 'Start');
  await world.git('branch', 'release');
  const note = 'echo $REEVE_PORT >> ~/ports';
  world.configure(`[worktrees]\nsetup = "${note}"\n`);

  expect((await world.reeve(['completion', 'bash', '--', 'new', '--base', 'rel'])).stdout).toBe('release');
  expect(await world.reeve(['new', '--name', 'fix', '--agent', 'codex', '--base', 'release'])).toMatchObject({
    stdout: expect.stringContaining('on reeve/fix. Its work is for release.'),
    stderr: expect.stringContaining('copy = [".env"]'),
  });
  const { id, worktree } = (await world.record('fix')).session;
  await world.reeve(['shell', 'fix', '--', 'sh', '-c', note]);
  await world.call('shell/run', { session: id, command: note });
  await expect
    .poll(() => readFileSync(join(world.root, 'ports'), 'utf8'))
    .toBe(`${worktree.port}\n`.repeat(3));

  writeFileSync(
    join(world.root, 'task.toml'),
    'name = "task"\nagent = "codex"\nbase = "release"\n[[turns]]\nprompt = "Hello"\n',
  );
  await world.reeve(['run', '--task', join(world.root, 'task.toml')]);
  expect((await world.record('task')).session.worktree.target).toBe('release');
});
