/** `reeve land` with the built supervisor, which is killed for real. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { findProcess } from '../../src/system/process-table.ts';
import { useFakeCodex } from '../rig/fake-agent.ts';
import { Random } from '../rig/random.ts';
import { createWorld, type World } from '../rig/world.ts';

async function startRepository(world: World, files: Record<string, string>) {
  writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  for (const [name, text] of Object.entries(files)) writeFileSync(join(world.project, name), text);
  await world.git('init', '--initial-branch', 'main');
  await world.git('add', '.');
  await world.git('commit', '--message', 'Start');
  return async (...args: string[]) => (await world.git(...args)).stdout;
}

test('of a rename and a new caller, the second is stopped, handed back, mended and landed, and main is never broken', async () => {
  const world = await createWorld({
    Rename: [[{ run: 'echo "welcome() { :; }" > lib.sh; echo welcome > old.use' }]],
    Call: [[{ run: 'echo greet > new.use' }]],
    // It sees the new name only if the target has been brought into its worktree.
    'try to land the work again.': [[{ run: 'grep -o "^[a-z]*" lib.sh > new.use' }]],
  });
  const git = await startRepository(world, {
    'lib.sh': 'greet() { :; }\n',
    'old.use': 'greet\n',
    'check.sh': 'set -e; . ./lib.sh; for use in *.use; do . ./$use; done\n',
  });
  await world.start('rename', 'Rename', '--agent', 'codex', '--worktree');
  await world.start('caller', 'Call', '--agent', 'codex', '--worktree');
  await world.run('wait', 'rename', 'caller');
  const check = ['--check', 'sh check.sh'];
  expect(await world.run('land', 'rename', '--dry-run', ...check)).toMatchObject([{ outcome: 'ready' }]);

  const first = await world.reeve(['land', 'rename', 'caller', ...check]);
  expect(first.exitCode).toBe(3);
  expect(first.stdout).toMatch(
    /^rename: Landed on main as \w{7}, 1 check passed\.\ncaller: .*exit code 127.*\n.*greet/,
  );
  expect((await world.reeve(['wait', 'caller'])).exitCode).toBe(3);

  const [{ outcome, commit }] = await world.run('land', 'caller', '--hand-back', ...check);
  expect([outcome, commit, world.file('new.use')]).toEqual([
    'landed',
    await git('rev-parse', 'main'),
    'welcome\n',
  ]);
  expect(world.heard()?.at(-1)).toMatch(/It is data.*\n\n```\n.*greet/);
  const landed = { landed: { target: 'main', checks: ['sh check.sh'] } };
  expect(await world.run('ls', '--archived')).toMatchObject([landed, landed]);

  const everAt = await git('reflog', '--format=%H', 'main');
  expect([everAt.split('\n').length, await git('rev-list', '--first-parent', 'main')]).toEqual([3, everAt]);
  for (const each of everAt.split('\n')) {
    await git('checkout', '--detach', each);
    await execa('sh', ['check.sh'], { cwd: world.project });
  }
});

test('Ctrl+C cancels a landing, and one that `daemon stop` has cut goes on under the next supervisor', async () => {
  const world = await createWorld();
  useFakeCodex(world);
  await startRepository(world, { 'a.txt': 'a\n' });
  world.configure('[landing]\nsandbox = false\n');
  const { cwd } = await world.run('new', '--name', 'b', '--worktree', '--agent', 'codex');
  await world.run('wait', 'b');
  writeFileSync(join(cwd, 'b.txt'), 'b\n');
  const land = ['land', 'b', '--check', 'until [ -e ~/gate ]; do sleep 0.02; done'];
  const untilChecking = () =>
    expect.poll(async () => (await world.record('b')).session.landing?.check).toBeDefined();

  const interrupted = world.reeve(land);
  let progress = '';
  interrupted.stderr.on('data', (text) => {
    progress += text;
  });
  await expect.poll(() => progress).toContain('b: Checking: until');
  interrupted.kill('SIGINT');
  expect(await interrupted).toMatchObject({ exitCode: 130, stdout: 'b: Not landed: you cancelled it.' });

  expect(await world.run(...land, '--no-wait')).toMatchObject([{ outcome: 'queued' }]);
  await untilChecking();
  await world.run('daemon', 'stop');
  writeFileSync(join(world.root, 'gate'), '');
  expect(await world.run('wait', 'b')).toMatchObject({ archived: true, landed: { target: 'main' } });
  expect(world.file('b.txt')).toBe('b\n');
});

const SEED = Number(process.env.SEED ?? 20);
const KILLS = 6;
const MOMENTS = ['Building', 'Checking', 'Moving', 'Moving', 'Tidying'];

test(`twelve sessions land at once while the person commits and the supervisor is killed (SEED=${SEED})`, async () => {
  const random = new Random(SEED);
  const world = await createWorld();
  useFakeCodex(world);
  const git = await startRepository(world, {
    'shared.txt': 'start\n',
    'staged.txt': 'a\n',
    'changed.txt': 'a\n',
  });
  const passed = join(world.root, 'passed');
  world.configure(
    `[landing]\nsandbox = false\nchecks = "test ! -e broken && git rev-parse HEAD >> ${passed}"\n`,
  );
  const names = Array.from({ length: 12 }, (_, index) => `s${index}`);
  const faults: Record<string, string> = { s2: 'shared.txt', s5: 'broken', s8: 'shared.txt' };
  for (const name of names) {
    const { cwd } = await world.run('new', '--name', name, '--worktree', '--agent', 'codex');
    writeFileSync(join(cwd, faults[name] ?? `${name}.txt`), `${name}\n`);
  }
  await world.run('wait', ...names);
  const write = (name: string, text: string) => writeFileSync(join(world.project, name), text);
  write('staged.txt', 'staged\n');
  await git('add', 'staged.txt');
  for (const name of ['staged.txt', 'changed.txt', 'untracked.txt']) write(name, 'on disk\n');
  const own = () => Promise.all([git('status', '--porcelain'), git('diff'), git('diff', '--cached')]);
  const before = await own();

  // git refuses the person while another holds its lock, and they try again.
  const asPerson = (...args: string[]) =>
    expect.poll(() => git(...args).then(() => 'done', String)).toBe('done');
  await world.run('land', ...names.slice(0, 6), '--no-wait');
  await world.run('land', ...names.slice(6), '--no-wait', '--squash');
  const landing = world.reeve(['land', ...names, '--json']);
  const awaited: { words: string; resolve(value: null): void }[] = [];
  landing.stderr.on('data', (text) => {
    for (const { words, resolve } of awaited) if (String(text).includes(words)) resolve(null);
  });
  const untilItSays = (words: string) =>
    Promise.race([landing, new Promise((resolve) => awaited.push({ words, resolve }))]);
  async function commitAt(round: number, moment: string) {
    await untilItSays(moment);
    write(`mine${round}.txt`, 'mine\n');
    await asPerson('add', `mine${round}.txt`);
    await asPerson('commit', '--message', `Mine ${round}`, '--', `mine${round}.txt`);
  }
  await untilItSays('s11');
  for (let round = 0; round < KILLS; round += 1) {
    const [moment = '', otherMoment = ''] = [random.pick(MOMENTS), random.pick(MOMENTS)];
    const { pid } = await world.run('daemon', 'start');
    const committed = commitAt(round, otherMoment);
    await untilItSays(moment);
    // The pause only spreads the kills within a phase. Nothing is expected of it.
    await setTimeout(random.below(60));
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => findProcess(pid)).toBeUndefined();
    await committed;
  }

  const { stdout, stderr, exitCode } = await landing;
  const results = JSON.parse(stdout);
  const stopped: Record<string, string> = { s5: 'check-failed', s8: 'conflict' };
  expect(results, stderr).toMatchObject(names.map((name) => ({ name, outcome: stopped[name] ?? 'landed' })));
  expect([exitCode, await own(), existsSync(join(world.project, '.git/index.lock'))]).toEqual([
    3,
    before,
    false,
  ]);

  const commits = results.flatMap(({ commit }) => commit ?? []);
  const line = (await git('log', '--first-parent', '--reverse', '--format=%H %s', 'main'))
    .split('\n')
    .slice(1);
  const isMine = (entry: string) => / Mine \d$/.test(entry);
  expect(line.filter(isMine)).toHaveLength(KILLS);
  expect(line.filter((entry) => !isMine(entry)).map((entry) => entry.split(' ')[0])).toEqual(commits);
  expect(readFileSync(passed, 'utf8').split('\n')).toEqual(expect.arrayContaining(commits));
  for (const name of names.filter((each) => !stopped[each]))
    expect(world.file(faults[name] ?? `${name}.txt`)).toBe(`${name}\n`);
  expect((await world.run('ls')).map(({ name }) => name).sort()).toEqual(['s5', 's8']);
  expect((await git('branch', '--format=%(refname:short)')).split('\n')).toEqual([
    'main',
    'reeve/s5',
    'reeve/s8',
  ]);
});
