import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findExecutable } from '../../src/system/environment.ts';
import { REEVE } from '../rig/places.ts';
import { openPty } from '../rig/pty.ts';
import { createWorld } from '../rig/world.ts';

const SHELLS = {
  bash: { args: ['--norc'], load: 'source <(reeve completion bash)' },
  zsh: { args: ['--no-rcs'], load: 'autoload compinit; compinit -u -D; source <(reeve completion zsh)' },
  fish: { args: ['--no-config'], load: 'reeve completion fish | source' },
};

for (const [shell, { args, load }] of Object.entries(SHELLS)) {
  const executable = findExecutable(shell, process.env);

  test.skipIf(!executable && !process.env.CI)(
    `${shell} completes commands, flags, choices, files and a name that stays text`,
    async () => {
      const world = await createWorld();
      await world.run('new', '--name', 'my $(touch owned) one');
      writeFileSync(join(world.project, 'task-file.toml'), '');
      const bin = join(world.root, 'bin');
      mkdirSync(bin);
      symlinkSync(REEVE, join(bin, 'reeve'));
      const pty = openPty(executable, args, {
        cwd: world.project,
        columns: 200,
        env: { ...world.env, PATH: bin + delimiter + world.env.PATH },
      });
      onTestFinished(() => pty.close());
      pty.write(`${load}; echo loaded-$TERM\r`);
      await pty.waitFor(/loaded-\w/);

      for (const [typed, completed] of [
        ['reeve goal se', 'reeve goal set '],
        ['reeve new --workt', 'reeve new --worktree '],
        ['reeve new --access rea', '--access read-only '],
        ['reeve run --task task-', '--task task-file.toml '],
      ]) {
        pty.write(`\x15${typed}\t#`);
        await pty.waitFor(`${completed}#`);
      }
      pty.write('\x15reeve rename my\trenamed\r');
      await expect.poll(async () => (await world.run('ls'))[0].name).toBe('renamed');
      expect(world.file('owned')).toBeNull();
    },
  );
}

test('completing starts no supervisor', async () => {
  const world = await createWorld();
  expect(await world.reeve(['completion', 'bash', '--', 'show', ''])).toMatchObject({
    exitCode: 0,
    stdout: '',
  });
  expect((await world.run('status')).running).toBe(false);
});
