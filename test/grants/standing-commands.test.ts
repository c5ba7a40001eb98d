import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { plainCommands } from '../../src/system/shell-syntax.ts';
import { createWorld, type World } from '../rig/world.ts';

async function commitAll(world: World) {
  writeFileSync(join(world.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
  for (const line of ['init -b main', 'add .', 'commit --allow-empty -m Start'])
    await world.git(...line.split(' '));
}

test('the command that is suggested after one session lets the next commit in its worktree unasked', async () => {
  const leaving = (run: string) => [{ run, because: 'It writes to .git' }];
  const world = await createWorld({
    work: [[{ run: 'touch made' }], leaving('git add -A'), leaving('git commit -m "Add made"')],
  });
  await commitAll(world);
  expect((await world.reeve(['grant', 'suggest'])).stdout).toContain('Nothing to suggest.');
  await world.start('first', 'work', '--worktree');
  for (const _ of ['add', 'commit']) await world.run('approve', (await world.untilRequest('first')).id);
  await world.run('wait', 'first');

  const [summary, command] = (await world.reeve(['grant', 'suggest', '--repo', '.'])).stdout.split('\n');
  expect(summary).toBe(`Would have saved 2 requests in ${world.project}: run git add … and git commit …`);
  const [[, ...words]] = plainCommands(command);
  expect(await world.run(...words)).toMatchObject({ repo: world.project, always: true, uses: null });
  expect((await world.reeve(words)).stdout).toContain('This grant stands already');
  expect((await world.reeve(['grant', 'ls'])).stdout.split('\n').slice(1)).toEqual([
    expect.stringMatching(/active +- +never +repo \S+project +may run git add … and git commit …$/),
  ]);
  expect((await world.reeve(['grant', 'try', ...words.slice(2)])).stdout).toContain('covered 2 of');
  expect(await world.run('grant', 'suggest')).toEqual([]);

  await world.start('second', 'work', '--worktree');
  await world.run('wait', 'second');
  expect((await world.git('log', '-1', '--format=%s', 'reeve/second')).stdout).toBe('Add made');
});

test("a team's list is loaded as a clone leaves it, from any worktree, and only for its own repository", async () => {
  const world = await createWorld();
  const entry = (cover: string, repo = '.') => `[[grants]]\n${cover}\nrepo = "${repo}"\nalways = true\n`;
  const [tests, registry] = [entry('command = "npm test"\nprefix = true'), entry('domain = "Example.com"')];
  const [file, copy] = [join(world.project, 'grants.toml'), join(world.root, 'linked', 'grants.toml')];
  writeFileSync(file, tests + registry, { mode: 0o644 });
  await commitAll(world);
  await world.git('worktree', 'add', '../linked');
  const granted = async () =>
    (await world.run('grant', 'ls')).map(({ cover }) => cover.command ?? cover.domain);
  expect(await granted()).toEqual([]);

  expect(await world.run('grant', 'load', 'grants.toml')).toMatchObject([{ repo: world.project }, { file }]);
  writeFileSync(copy, registry);
  expect((await world.reeve(['grant', 'load', copy])).stdout).toContain('which the file no longer holds');
  expect(await granted()).toEqual(['example.com']);
  await world.run('grant', 'load', file);
  expect(await granted()).toEqual(['example.com', 'npm test']);

  const refusal = async () => (await world.reeve(['grant', 'load', file])).stderr;
  writeFileSync(file, tests + entry('tool = "t"', '..'));
  expect(await refusal()).toContain('may grant only for its own repository. Give grant 2 `repo = "."`');
  writeFileSync(file, tests);
  chmodSync(file, 0o666);
  expect(await refusal()).toContain('can be changed by other users');
  expect(await granted()).toHaveLength(2);
});
