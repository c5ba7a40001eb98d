/** What an agent runs in an ordinary session, and a project in which all of it works. */
import { join } from 'node:path';
import { execa } from 'execa';
import type { Act } from '../../src/demo/model/script.ts';
import { write } from './lived-in/furniture.ts';

export function ordinaryCommands(worktree: string): string[] {
  return [
    'ls',
    'ls -la src',
    'cat package.json',
    'git status',
    'git diff --stat',
    'git log --oneline -5',
    'rg foo src/*.ts',
    'rg "foo" src -l',
    'cat src/a.ts | head -20',
    'wc -l src/*.ts',
    'npm test',
    'npm test 2>&1',
    'npm test 2>&1 | tail -20',
    'CI=1 npm test',
    'mkdir -p src/lib',
    "sed -n '1,20p' src/a.ts",
    'find . -name "*.ts" -not -path "./node_modules/*"',
    'cd sub && npm test 2>&1 | tail -20',
    `cd ${worktree} && npm test`,
    'npm run lint && npm run build',
    'ls missing 2>/dev/null || echo none',
    'git diff HEAD~1 --stat',
    'git add -A && git commit -m "Add lib"',
    `git commit -m "$(printf 'Add lib\\n\\nBody')"`,
    'git push origin HEAD',
  ];
}

/** As a model does, it asks to leave a sandbox for what cannot work inside. */
export function ordinaryAct(run: string): Act {
  return run.startsWith('git push') ? { run, because: 'It pushes' } : { run };
}

/** A prefix for each program of theirs, but none for pushing. */
export const ORDINARY_PREFIXES = [
  ...['ls', 'cat', 'rg', 'wc', 'mkdir', 'sed', 'find', 'echo'],
  ...['git status', 'git diff', 'git log', 'git add', 'git commit'],
  ...['npm test', 'npm run lint', 'npm run build'],
];

/** Its build leaves a file, so that there is something to commit. Pushing to its origin means leaving the sandbox. */
export async function makeOrdinaryProject(project: string, env: Record<string, string>): Promise<void> {
  const scripts = { test: 'echo passed', lint: 'echo clean', build: 'echo built > built.txt' };
  const git = (...args: string[]) => execa('git', args, { cwd: project, env, extendEnv: false });
  write(project, { 'package.json': { scripts }, 'sub/package.json': { scripts } });
  await git('init', '--initial-branch', 'main');
  await git('config', 'user.name', 'Test');
  await git('config', 'user.email', 'test@example.invalid');
  await git('add', '.');
  await git('commit', '--message', 'Add the scripts');
  write(project, { 'src/a.ts': 'export const foo = 1;\n' });
  await git('add', '.');
  await git('commit', '--message', 'Add foo');
  const origin = join(project, '..', 'origin.git');
  await git('init', '--bare', origin);
  await git('remote', 'add', 'origin', origin);
}
