/** Turns that another build has left on the servers of Codex and OpenCode. */
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { ROOT } from '../rig/places.ts';
import { createWorld, gate } from '../rig/world.ts';
import { buildRelease, describeRelease, FIRST_RELEASE } from './releases.ts';
import { logged, logging, runnerOf, servers, warnings } from './rig.ts';

describeRelease(FIRST_RELEASE, 'after a crash of the supervisor of', () => {
  test.for(['codex', 'opencode'])(
    'the sessions of a %s server go on there, and each leaves it as its turn ends',
    async (agent) => {
      const held = gate();
      const scenes = {
        'Ask.': [[{ ask: 'Which?', options: ['Red', 'Blue'] }]],
        'Work.': [[{ until: held.until }, { run: 'echo unasked >> "$HOME/free.log"' }]],
        'Log.': [[logging('logger', 'old')]],
        'Sign.': [[{ run: 'echo "$REEVE_SESSION" >> "$HOME/free.log"' }]],
      };
      const world = await createWorld(scenes);
      scenes['Edit.'] = [[{ create: join(world.project, 'made'), content: 'x\n' }]];
      const old = runnerOf(world, (await buildRelease(FIRST_RELEASE)).launcher);
      const start = (name: string, ...args: string[]) =>
        old('new', ...args, '--name', name, '--agent', agent);
      await start('idle', 'Hello.');
      await old('wait', 'idle');
      await start('asker', 'Ask.');
      await start('editor', 'Edit.', '--approvals', 'strict');
      await start('logger', 'Log.');
      const free = await start('free', 'Work.', '--access', 'full');
      await world.untilModelHears('Work.');
      await expect.poll(() => old('inbox')).toHaveLength(3);
      const ids = async (run) => (await run('inbox')).map(({ id }) => id).sort();
      const [open, [server]] = [await ids(old), servers(world)];

      // The second time, the new build has to remember what it has taken over.
      for (let crashes = 0; crashes < 2; crashes += 1) {
        await world.killSupervisor();
        await world.run('ls');
        for (const name of ['asker', 'editor', 'logger', 'free'])
          await expect.poll(async () => (await world.record(name)).session.link).toBe('open');
        await expect.poll(async () => (await world.record('idle')).session.link).not.toBe('opening');
        expect(await ids(world.run)).toEqual(open);
      }

      held.open();
      await world.run('send', 'free', 'Sign.', '--follow-up');
      await world.run('wait', 'free');
      // Only the present plugin and config tell a command its session.
      expect(logged(world, 'free')).toEqual(['unasked', free.id]);
      await world.run('send', 'idle', 'Again.');
      await world.run('wait', 'idle');
      expect(servers(world)).toContain(server);

      await world.run('answer', (await world.untilRequest('asker')).id, 'Blue');
      for (const name of ['editor', 'logger'])
        await world.run('approve', (await world.untilRequest(name)).id);
      for (const name of ['asker', 'editor', 'logger']) await world.run('wait', name);
      expect([world.file('made'), logged(world, 'logger')]).toEqual(['x\n', ['old']]);
      expect(world.calls.flatMap(({ toolResults }) => toolResults).join()).toContain('Blue');
      await expect.poll(() => servers(world)).not.toContain(server);
      for (const name of ['idle', 'asker', 'editor', 'logger', 'free'])
        expect(await warnings(world, name)).toEqual([expect.stringContaining('variables')]);

      await world.run('daemon', 'stop');
      expect(world.processes()).toEqual([]);
      expect(readdirSync(resolvePaths(world.env).agentFiles).filter((name) => name.endsWith('.js'))).toEqual(
        [],
      );
    },
  );
});

/** This build, but that its plugin and its hooks also leave a line in the home's `other.log`. */
function installVariant(): string {
  const root = temporaryDirectory();
  for (const part of ['bin', 'dist', 'package.json'])
    cpSync(join(ROOT, part), join(root, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'));
  const bundle = join(root, 'dist', 'main.cjs');
  const changes = [
    ['tries=0', 'tries=0; echo >>$HOME/other.log other'],
    ['const own = {', `childProcess.execSync('echo other >>$HOME/other.log'); const own = {`],
  ];
  let code = readFileSync(bundle, 'utf8');
  for (const [before, after] of changes) {
    expect(code.split(before)).toHaveLength(2);
    code = code.split(before).join(after);
  }
  writeFileSync(bundle, code);
  return root;
}

test.for(['codex', 'opencode'])(
  'a %s turn ends with the plugin or hooks of the build that began it, and the next has the new ones',
  async (agent) => {
    const world = await createWorld({
      'First.': [[logging('work', 'one')], [logging('work', 'two')]],
      'Second.': [[logging('work', 'three')]],
    });
    const variant = installVariant();
    await runnerOf(world, join(variant, 'bin', 'reeve.js'))(
      'new',
      'First.',
      '--name',
      'work',
      '--agent',
      agent,
    );
    const first = await world.untilRequest('work');
    await world.run('send', 'work', 'Second.', '--follow-up');
    rmSync(variant, { recursive: true });
    await world.run('daemon', 'restart');

    await world.run('approve', first.id);
    for (let left = 2; left > 0; left -= 1) await world.run('approve', (await world.untilRequest('work')).id);
    await world.run('wait', 'work');
    expect(logged(world, 'work')).toEqual(['one', 'two', 'three']);
    expect(logged(world, 'other')).toEqual(['other', 'other']);
    expect(await warnings(world, 'work')).toEqual([]);
    expect(servers(world)).toHaveLength(1);
  },
);
