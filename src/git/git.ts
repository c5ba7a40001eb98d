import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { Problem } from '../model/problem.ts';
import { type Environment, pick } from '../system/environment.ts';
import { readText, statsOf } from '../system/files.ts';
import { asStdio } from '../system/stdio.ts';
import { unhideRealFiles } from './exclude-blocks.ts';
import { misledGitDirectory } from './layout.ts';
import { isOrWasPlaceholder } from './placeholders.ts';

const WAIT_MS = 20_000;
const USAGE_ERROR = 129;
/** For the last of what git has said, once it has ended. */
const DRAIN_MS = 200;
/** For what runs the person's hooks, or checks out a large tree. */
export const PATIENT = { timeout: 10 * 60_000 };
/** A client that is run by a git hook has these, and they would lead to its own repository. */
const REDIRECTING = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_PREFIX'];
/** What these do depends on which files git ignores. */
const HEEDING_EXCLUDES = ['status', 'add', 'ls-files', 'check-ignore', 'worktree'];

interface Options {
  timeout?: number;
  maxBuffer?: number;
  input?: string;
  /** An index other than the working tree's own. */
  index?: string;
  /** `core.hooksPath` may lead into the working tree, where a confined agent can write. */
  skipsHooks?: boolean;
  /** The folder to take them from otherwise. */
  hooks?: string;
  /** The recorded change that its commands belong to. They outlive this process, and say what they have to say in `log`. */
  change?: { mark: string; log: string };
}

/** A working tree, with the ways to ask git about it. */
export class Checkout {
  constructor(
    readonly path: string,
    readonly environment: Environment,
    private readonly options: Options = {},
  ) {}

  at(path: string): Checkout {
    return new Checkout(path, this.environment, { change: this.options.change });
  }

  with(options: Options): Checkout {
    return new Checkout(this.path, this.environment, { ...this.options, ...options });
  }

  /** Runs the real git. A failure is in the result, never thrown. */
  run(...args: string[]) {
    if (args.some((arg) => HEEDING_EXCLUDES.includes(arg))) unhideRealFiles(this.path);
    return this.start('git', [...this.settings(), ...args]);
  }

  /** Runs a shell script, in which `git "$@"` is git as `run` starts it. */
  runScript(script: string, variables: Environment) {
    return this.start('/bin/sh', ['-c', script, 'reeve', ...this.settings()], variables);
  }

  private settings(): string[] {
    const { skipsHooks, hooks, change } = this.options;
    const hooksPath = skipsHooks ? '/dev/null' : hooks;
    return [
      // A repository's config could otherwise name a program for git to run.
      'core.fsmonitor=false',
      ...(hooksPath ? [`core.hooksPath=${hooksPath}`] : []),
      ...(change ? [change.mark] : []),
    ].flatMap((setting) => ['-c', setting]);
  }

  private async start(program: string, args: string[], variables: Environment = {}) {
    const { index, change, input = '', timeout = WAIT_MS, maxBuffer } = this.options;
    const kept = Object.keys(this.environment).filter((name) => !REDIRECTING.includes(name));
    const misled = misledGitDirectory(this.path);
    const own = {
      GIT_OPTIONAL_LOCKS: '0',
      GIT_TERMINAL_PROMPT: '0',
      ...(index && { GIT_INDEX_FILE: index }),
      ...(misled && { GIT_COMMON_DIR: misled }),
    };
    // A pipe would end git, or a hook, at its first word after this process has gone.
    const log = change && asStdio(openSync(change.log, 'w', 0o600));
    const child = execa(program, args, {
      cwd: this.path,
      env: { ...pick(this.environment, kept), ...own, ...variables },
      extendEnv: false,
      input,
      timeout,
      reject: false,
      detached: change !== undefined,
      stderr: log ?? 'pipe',
      ...(maxBuffer !== undefined && { maxBuffer }),
    });
    if (log) closeSync(log);
    // What a hook leaves running keeps git's standard error open.
    if (child.pid) child.once('exit', () => setTimeout(() => child.stderr?.destroy(), DRAIN_MS).unref());
    const result = await child;
    return Object.assign(result, {
      stderr: (change ? readText(change.log)?.trimEnd() : result.stderr) ?? '',
    });
  }

  /** Its output. Throws a `Problem` with git's own words if it fails. */
  async read(...args: string[]): Promise<string> {
    const misled = misledGitDirectory(this.path);
    if (misled)
      throw new Problem(
        'failed',
        `${join(misled, 'commondir')} leads git to another folder's hooks and config, and a command may have put it there. Stop that command, and delete the file.`,
      );
    const { failed, exitCode, stdout, stderr, shortMessage } = await this.run(...args);
    if (!failed) return stdout;
    if (!statsOf(this.path))
      throw new Problem('not-found', `${this.path} is gone. If it was moved or renamed, move it back first.`);
    const command = `git ${args.find((arg) => /^[a-z-]+$/.test(arg) && arg[0] !== '-')}`;
    if (exitCode === USAGE_ERROR)
      throw new Problem(
        'failed',
        `${command} does not understand Reeve (${stderr.split('\n')[0]}), which needs git 2.38 or later. Upgrade it.`,
      );
    const said = (stderr || stdout || shortMessage || '').trim().slice(-1500).replace(/\.$/, '');
    throw new Problem('failed', `${command} failed: ${said}.`);
  }

  /** For output that `-z` separates. */
  async list(...args: string[]): Promise<string[]> {
    return (await this.read(...args)).split('\0').filter(Boolean);
  }

  /** Its output, or null where git has no answer. */
  async find(...args: string[]): Promise<string | null> {
    const { failed, stdout } = await this.run(...args);
    return failed ? null : stdout;
  }

  commitOf(name: string): Promise<string | null> {
    return this.find('rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`);
  }

  async branch(): Promise<string | null> {
    return (await this.find('symbolic-ref', '--quiet', 'HEAD'))?.replace(/^refs\/heads\//, '') ?? null;
  }

  /** Throws unless git can tell. */
  async isAncestor(commit: string, of: string): Promise<boolean> {
    return (await this.read('rev-list', '--max-count=1', commit, `^${of}`, '--')) === '';
  }

  /** What differs from the head, untracked files included, whatever the person's config hides. */
  async uncommitted(paths: string[] = []): Promise<string[]> {
    const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=dirty'];
    const entries = await this.list('--literal-pathspecs', 'status', ...flags, '--', ...paths);
    return changedPaths(entries, this.path);
  }

  changedBetween(before: string, after: string): Promise<string[]> {
    return this.list('diff-tree', '-r', '--name-only', '-z', '--ignore-submodules=none', before, after);
  }

  emptyTree(): Promise<string> {
    return this.read('hash-object', '-t', 'tree', '--stdin');
  }

  gitPath(name: string): Promise<string> {
    return this.read('rev-parse', '--path-format=absolute', '--git-path', name);
  }
}

/** The paths in the entries of `git status --porcelain` that are part of the work. */
export function changedPaths(entries: string[], root: string): string[] {
  const isNoWork = (entry: string) =>
    entry.startsWith('??') && isOrWasPlaceholder(join(root, entry.slice(3)));
  return entries.filter((entry) => entry && !isNoWork(entry)).map((entry) => entry.slice(3));
}
