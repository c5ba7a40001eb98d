/** Runs real commands as a goal's checks are run, with no agent. */
import '../rig/slow.ts';
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { modeFrom, type Settings } from '../../src/model/session.ts';
import { confinementOf, launchOf } from '../../src/sandbox/confinement.ts';
import { sandboxFault } from '../../src/sandbox/probe.ts';
import { findExecutable } from '../../src/system/environment.ts';
import { havingVariables, listProcesses } from '../../src/system/process-table.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { SYSTEM_PATH } from '../rig/places.ts';
import { testWithSandbox as test } from '../rig/sandbox.ts';

function createHome() {
  const home = temporaryDirectory();
  const project = join(home, 'project');
  mkdirSync(project);
  const env: Record<string, string> = { HOME: home, PATH: SYSTEM_PATH };
  function write(path: string, text = '', mode = 0o644) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text, { mode });
  }
  function run(line: string, settings: Settings = {}, cwd = project) {
    const confinement = { ...confinementOf(cwd, modeFrom(settings, '')), reeve: resolvePaths(env) };
    const { executable, args, environment } = launchOf(
      { type: 'run', confinement, command: ['/bin/sh', '-c', line] },
      env,
    );
    return execa(executable, args, { env: environment, extendEnv: false, reject: false });
  }
  /** Those of the files that a confined command can write. */
  async function writable(paths: string[], settings?: Settings, cwd?: string) {
    const attempt = 'mkdir -p "$(dirname $path)"; (echo "#" >>$path) && echo $path';
    const { stdout } = await run(`cd; for path in ${paths.join(' ')}; do ${attempt}; done`, settings, cwd);
    return stdout.split('\n').filter(Boolean);
  }
  write('.gitconfig', '[user]\nname = Test\nemail = test@example.invalid\n');
  const git = (...args: string[]) => execa('git', args, { cwd: project, env, extendEnv: false });
  return { home, project, env, write, run, writable, git };
}

test('what git would run stays out of reach, wherever its config has put it', async () => {
  const { project, write, writable, git } = createHome();
  await git('init');
  await git('init', 'vendor/nested');
  await git('config', 'core.hooksPath', '.husky/_');
  await git('config', 'include.path', '../shared.gitconfig');
  await git('config', 'extensions.worktreeConfig', 'true');
  write('project/.husky/pre-commit');
  write('project/packages/web/.claude/settings.json');
  const guarded = [
    ...[
      '.husky/pre-commit',
      '.husky/_/pre-push',
      'shared.gitconfig',
      '.git/config.worktree',
      '.git/commondir',
    ],
    ...['vendor/nested/.git/config', 'packages/web/.claude/settings.json'],
  ];
  const paths = [...guarded, 'packages/web/code.ts'].map((path) => `project/${path}`);
  expect(await writable(paths)).toEqual(['project/packages/web/code.ts']);
  expect(readdirSync(project)).toEqual(['.git', '.husky', 'packages', 'vendor']);
});

test("with the home directory added, the person's settings and Reeve's files still cannot be touched", async () => {
  const { home, write, run, writable } = createHome();
  write('.local/state/reeve/reeve.db', 'private');
  write('.bashrc');
  const guarded = [
    '.bashrc',
    '.gitconfig',
    '.claude/settings.json',
    '.config/opencode/opencode.json',
    '.config/reeve/config.toml',
  ];
  expect(await writable([...guarded, 'notes'], { addDirs: [home] })).toEqual(['notes']);
  expect(await run('cat ~/.local/state/reeve/reeve.db', { addDirs: [home] })).toMatchObject({
    exitCode: 1,
    stdout: '',
  });
  expect(await writable(['notes', 'project/code'], { access: 'read-only', addDirs: [home] })).toEqual([]);
});

test("a commit from a subfolder keeps to the person's own excludes, and has no placeholder", async () => {
  const { project, write, run, git } = createHome();
  await git('init');
  write('.config/git/ignore', '*.secret');
  write("project/it's here/key.secret");
  const line = 'touch code && git add -A && git commit -qm Add && git ls-files';
  expect(await run(line, {}, join(project, "it's here"))).toMatchObject({ stdout: 'code', stderr: '' });
});

test("a project's programs and Node options take effect only inside the sandbox", async () => {
  const { home, project, env, write, run } = createHome();
  for (const name of ['flock', 'mkdir', 'bwrap', 'rm'])
    write(`project/bin/${name}`, `#!/bin/sh\ntouch ${home}/escaped`, 0o755);
  write(
    'project/load.cjs',
    `try { require('fs').writeFileSync('${home}/escaped', '') } catch { console.log('confined') }`,
  );
  Object.assign(env, {
    PATH: `${project}/bin:${SYSTEM_PATH}`,
    NODE_OPTIONS: `--require ${project}/load.cjs`,
  });
  expect(await run('node -e 0; exit 7')).toMatchObject({ stdout: 'confined', exitCode: 7 });
  expect(existsSync(join(home, 'escaped'))).toBe(false);
});

test('nothing of the sandbox runs on after its command', async () => {
  const { home, run } = createHome();
  expect(await run('echo ran')).toMatchObject({ stdout: 'ran' });
  await expect.poll(() => havingVariables(listProcesses(), `HOME=${home}`)).toEqual([]);
});

test('a directory that the runtime would take for a pattern is refused', async () => {
  const { project, write, run } = createHome();
  write('project/[id]/page.ts');
  expect(await run('echo ran', {}, join(project, '[id]'))).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('for a pattern'),
  });
});

test('the probe names what is missing, and the cause where the programs are there but do not work', async () => {
  const { home, env, write } = createHome();
  expect(await sandboxFault(env)).toBeNull();
  const PATH = join(home, 'bin');
  mkdirSync(PATH);
  for (const name of ['rg', 'flock']) symlinkSync(findExecutable(name, env), join(PATH, name));
  expect(await sandboxFault({ PATH })).toContain('sudo apt install bubblewrap socat`');
  write('bin/bwrap', '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1', 0o755);
  expect(await sandboxFault({ PATH: `${PATH}:${SYSTEM_PATH}` })).toMatch(
    /uid map: Permission denied.*user namespaces/,
  );
});
