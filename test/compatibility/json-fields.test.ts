import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { createWorld, FOREVER } from '../rig/world.ts';
import { expectPromised, fieldsOf } from './promised.ts';

/** They take over the terminal or standard output, and print no result. json-lines.test.ts has `watch`. */
const WITHOUT_RESULT = ['completion', 'daemon run', 'demo', 'open', 'proxy', 'relay', 'shell', 'watch'];

const COMMANDS = createProgram([], () => import('../../components/App.tsx')).commands.flatMap((command) =>
  command.commands.length > 0
    ? command.commands.map((child) => `${command.name()} ${child.name()}`)
    : command.name(),
);

test('every JSON field that was released is still printed', { timeout: 900_000 }, async () => {
  const world = await createWorld({
    work: [
      [{ read: 'README' }],
      [{ run: 'echo hi > made', because: 'why' }],
      [{ run: 'rm made', because: 'why' }],
      [{ ask: 'Which?', options: ['Red', 'Blue'] }],
    ],
    serve: [[{ tool: 'exec_command', input: { cmd: 'sleep 600', yield_time_ms: 250 } }]],
    twice: [[{ run: 'ls', because: 'why' }], [{ run: 'ls -a', because: 'why' }]],
    wait: [[FOREVER]],
    fail: [[{ fail: 400 }]],
  });
  const fields = new Set<string>();
  const tried = new Set(WITHOUT_RESULT);
  async function pin(line: string, ...more: string[]) {
    const command = COMMANDS.find((name) => `${line} `.startsWith(`${name} `)) ?? line;
    const { stdout, stderr } = await world.reeve([...line.split(' '), ...more, '--json']);
    const json = JSON.parse(command === 'export' ? `[${stdout.split('\n')}]` : stdout);
    expect.soft(json?.error === undefined, `${line}: ${stderr}`).toBe(command !== 'unknown');
    tried.add(command);
    // What is inside a session or a goal differs with the moment, so it is pinned once, where it is settled.
    const isOfSession = json?.state !== undefined || command === 'stop';
    const isPassing = isOfSession && !['wait', 'goal show', 'receipt'].includes(command);
    for (const field of fieldsOf(json, `${command} `))
      if (!isPassing || /^[^.]*\.\w+$/.test(field)) fields.add(field);
    return json;
  }
  const pinAll = (...lines: string[]) => Promise.all(lines.map((line) => pin(line)));
  async function nextRequest() {
    await expect.poll(async () => (await world.record('a')).requests).not.toEqual([]);
    return (await pin('inbox'))[0].id;
  }

  writeFileSync(join(world.project, 'README'), 'hello\n');
  writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = A\nemail = a@example.invalid\n');
  for (const command of ['init -b main', 'add .', 'commit -m first']) await world.git(...command.split(' '));
  const bin = join(world.root, 'bin');
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, 'ssh'), '#!/bin/sh\nexit 255\n', { mode: 0o755 });
  world.env.PATH = `${bin}:${world.env.PATH}`;
  await pin('daemon start');
  await pin('new work --name a --worktree');
  await pin('approve', await nextRequest());
  await pin('deny', await nextRequest());
  await pin('answer', await nextRequest(), 'Red');
  await pin('wait a');
  await world.call('shell/run', { session: (await world.record('a')).session.id, command: 'true' });
  await expect
    .poll(async () => (await world.items('a')).at(-1))
    .toMatchObject({ text: 'true', status: 'done' });
  await pinAll('ls', 'show a', 'status', 'search work', 'usage', 'usage a', 'ledger', 'diff a', 'export a');
  await pinAll(
    'models codex',
    'doctor',
    'daemon status',
    'daemon logs',
    'daemon install',
    'hooks',
    'server',
    'unknown',
  );
  await pin('turns a');
  await pin('rewind a --files');
  await pin('show a');
  await pin('rewind a --undo');
  await pin('commit a -m made');
  await pin('merge a --dry-run');
  await pinAll('merge a', 'handoff a --agent codex --print', 'fork a --name forked', 'run hello --id job');
  await pinAll('receipt', 'receipt job', 'land a --keep');
  await pin('report');

  writeFileSync(join(world.root, 'todo.md'), '- [ ] hello <!-- id: hello -->\n');
  await world.run('pause');
  await pin('backlog load', join(world.root, 'todo.md'));
  await pin('backlog add later --id later --after hello');
  await pin('backlog cancel hello');
  await pin('backlog retry hello');
  await pinAll('backlog ls', 'backlog wait');
  await world.run('backlog', 'cancel', 'hello', 'later');
  await world.run('unpause');

  const grants = join(world.root, 'grants.toml');
  writeFileSync(grants, '[[grants]]\ntool = "x"\ndir = "~/project"\nfor = "1h"\nuses = 1\n', { mode: 0o600 });
  const { id: grant } = await pin('grant add --command make --dir . --for 1h --uses 1 --pin README');
  await pin('grant load', grants);
  await pin('grant add --domain example.com --repo . --always');
  await pin('new twice --name again');
  for (const _ of [1, 2]) await world.run('approve', (await world.untilRequest('again')).id);
  await world.run('wait', 'again');
  await pin('grant suggest');
  await pinAll('grant try --command rm --prefix --deny --session a', 'grant ls', 'pause');
  await pinAll(`grant revoke ${grant}`, 'unpause', 'rename forked b', 'set a --effort low');
  await pin('host add box box.invalid --no-check');
  await pin('host ls');
  await pin('host rm box');

  await world.run('send', 'a', 'serve');
  await world.run('wait', 'a');
  await expect.poll(() => pin('background ls a')).toHaveLength(1);
  await pin('background stop a', (await pin('background ls a'))[0].id);

  await pin('send a wait');
  await world.untilModelHears('wait');
  const [{ id: first }, { id: second }] = await pinAll('send a one --follow-up', 'send a two --follow-up');
  await pinAll('queue ls a', `queue edit a ${first} three`, `queue move a ${second} up`, 'compact b');
  await pin('goal set a Finish --check false --budget-turns 1');
  await pin('goal pause a');
  await pin('goal show a');
  await pin('goal extend a --for 1h');
  await pin('goal resume a');
  await pin('goal clear a');
  await pin('goal auto a --check false --budget-turns 1');
  await world.run('goal', 'clear', 'a');
  await pin('review a --base main~1');
  await pin('stop a');
  await pinAll(`queue rm a ${first}`, 'reclaim --older-than 1ms --dry-run');
  await pin(`queue release a ${second}`);
  await pin('resume a');
  await world.run('stop', 'a');

  await world.run('send', 'b', 'fail');
  await world.untilState('b', 'failed');
  await pin('retry b');
  await world.run('wait', 'b');
  await world.run('send', 'b', 'wait');
  // The steer may be delivered at once. It keeps the turn going, so this one stays in the queue.
  await world.run('send', 'b', 'later', '--follow-up');
  await pin('queue steer b', (await world.run('send', 'b', 'wait', '--follow-up')).id);
  await pin('interrupt b');
  await pin('archive a');
  await pin('unarchive a');
  await pin('stop a b');
  await pin('rm a');
  await world.run('rm', 'b');
  await world.run('new', '--name', 'spare', '--worktree');
  await world.run('wait', 'spare');
  await world.run('shell', 'spare', '--', 'sh', '-c', 'echo 1 | tee draft');
  await pin('rm spare --discard');
  await pin('worktrees ls');
  const restored = await pin('worktrees restore spare');
  await pinAll('worktrees ls', 'worktrees prune');
  await pin('worktrees discard', restored.path);
  await world.run('new', '--name', 'ready', '--worktree');
  await world.run('wait', 'ready');
  await world.run('shell', 'ready', '--', 'sh', '-c', 'echo 1 | tee done');
  await pin('land ready --check true --dry-run');
  await pin('land ready --check true');
  await pinAll('wait ready', 'worktrees ls');
  await pin('import --agent codex');
  await pin('daemon restart');
  await world.start('c', 'wait');
  await pin('daemon stop');

  expectPromised('json-fields.txt', fields);
  expect(COMMANDS.filter((command) => !tried.has(command))).toEqual([]);
});
