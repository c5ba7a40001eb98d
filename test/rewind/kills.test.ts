import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';
import { treeOf } from './tree.ts';

/** Each as a git command, and the one that has to come before it. */
const STAGES = {
  'before the branch is kept': ['', 'update-ref refs/reeve'],
  'before the index is reset': ['', 'reset --quiet'],
  'before the branch moves': ['', 'update-ref -m'],
  'before the files are written': ['update-ref -m', 'cat-file'],
  'after the files are written': ['update-ref -m', 'write-tree'],
};

test('a rewind that is killed at any stage is finished or undone at the next start', {
  timeout: 600_000,
}, async () => {
  const commit = 'git -c user.name=A -c user.email=a@example.invalid commit -qam Wrong';
  const world = await createWorld({
    Wreck: [[{ run: `echo wrong > README; rm notes; touch made; ${commit}` }]],
  });
  const [bin, first, second, reached] = ['bin', 'first', 'second', 'reached'].map((name) =>
    join(world.root, name),
  );
  mkdirSync(bin, { recursive: true });
  // A git that halts at one command, and ends without running it once the test lets go.
  const halting = `#!/bin/sh
if [ -e ${first} ]; then case "$*" in *"$(cat ${first})"*) rm -f ${first};; esac; fi
if [ ! -e ${first} ] && [ -e ${second} ]; then case "$*" in *"$(cat ${second})"*)
  rm ${second}; touch ${reached}; while [ -e ${reached} ]; do sleep 0.05; done; exit 1;; esac; fi
exec ${execaSync('sh', ['-c', 'command -v git']).stdout} "$@"`;
  writeFileSync(join(bin, 'git'), halting, { mode: 0o755 });
  world.env.PATH = `${bin}:${world.env.PATH}`;
  writeFileSync(join(world.project, 'README'), 'right\n');
  for (const command of ['init -b main', 'add .', 'commit -m Start']) await world.git(...command.split(' '));
  const { id: session } = await world.start(
    'cart',
    'Hello',
    '--worktree',
    '--agent',
    'codex',
    '--access',
    'full',
  );
  const { cwd } = await world.run('wait', 'cart');
  writeFileSync(join(cwd, 'notes'), 'untracked');
  const state = async () => ({
    tree: treeOf(cwd),
    git: (await world.git('-C', cwd, 'status', '--porcelain=v2', '--branch')).stdout,
    marks: (await world.call('turn/list', { session })).map(({ rewound }) => rewound)[1] ?? null,
  });
  const before = { ...(await state()), marks: 'both' };
  await world.run('send', 'cart', 'Wreck');
  await world.run('wait', 'cart');
  const after = await state();

  async function killAt([earlier, command]: string[], begin: () => Promise<unknown>) {
    if (earlier) writeFileSync(first, earlier);
    writeFileSync(second, command);
    const { pid } = await world.run('daemon', 'status');
    const begun = begin();
    await expect.poll(() => existsSync(reached)).toBe(true);
    process.kill(pid, 'SIGKILL');
    rmSync(reached);
    const result = await begun;
    await world.run('daemon', 'start');
    await expect.poll(async () => (await world.record('cart')).session.rewinding).toBeNull();
    return result;
  }
  const applying = (to?: 'undo') => () => world.call('rewind/apply', { session, to }).catch(() => {});

  await killAt(['', 'for-each-ref'], applying());
  expect(await state(), 'while it is prepared').toEqual(after);
  for (const [index, [stage, commands]] of Object.entries(STAGES).entries()) {
    const isUndo = index % 2 === 1;
    await killAt(commands, applying(isUndo ? 'undo' : undefined));
    expect(await state(), stage).toEqual(isUndo ? after : before);
  }
  expect(await world.call('draft/list', {})).toEqual({ [session]: 'Wreck' });

  // The command asks the next supervisor again, which must not take that for another undo.
  const undone = await killAt(STAGES['before the branch moves'], () => world.run('rewind', 'cart', '--undo'));
  expect([undone.outcome, await state()]).toEqual(['done', after]);
  await world.run('rewind', 'cart');
  await world.run('send', 'cart', 'Again');
  await world.run('wait', 'cart');
  expect(world.heard()).toEqual(['Hello', 'Again']);
});
