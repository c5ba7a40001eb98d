/** All that is asked of the person's repository. These commands read no file's content, run no hook and write nothing. */
import { join } from 'node:path';
import { gitDirectoriesOf } from '../git/layout.ts';
import { type Environment, pick } from '../system/environment.ts';
import { statsOf } from '../system/files.ts';
import { stampOf } from './disk.ts';
import { joinFields, type Name, splitFields } from './names.ts';
import { type GitCall, runGit, Stalled } from './run-git.ts';
import type { Store } from './store.ts';

/** What leads git to the person's own list of ignored files. */
const CONFIGURING = [
  'PATH',
  'DEVELOPER_DIR',
  'HOME',
  'XDG_CONFIG_HOME',
  'GIT_CONFIG_GLOBAL',
  'GIT_CONFIG_SYSTEM',
  'GIT_CONFIG_NOSYSTEM',
];
const INERT = ['-c', 'core.fsmonitor=false', '-c', 'protocol.allow=never'];
/** It reads only rules and names. The directory's next checkpoint, and the supervisor's end, wait for it. */
const WAIT_MS = 60_000;

export class IgnoreRules {
  private readonly repository;
  private readonly env: Environment;
  /** False once the repository has turned out to say nothing useful about the directory. */
  private isInRepository: boolean;

  constructor(
    private readonly directory: string,
    private readonly store: Store,
    environment: Environment,
  ) {
    this.repository = gitDirectoriesOf(directory);
    this.isInRepository = this.repository !== null;
    this.env = {
      ...pick(environment, CONFIGURING),
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_LAZY_FETCH: '1',
      GIT_FLUSH: '0',
    };
  }

  /** These change with the rules that are kept outside the directory, and with what is tracked. */
  stamps(): { rules: string; tracked: string } {
    if (!this.repository) return { rules: '', tracked: '' };
    const { root, own, common } = this.repository;
    const files = [join(common, 'info/exclude')];
    for (let folder = this.directory; folder.length > root.length; ) {
      folder = join(folder, '..');
      files.push(join(folder, '.gitignore'));
    }
    const rules = [root, ...files.map((file) => stampOf(statsOf(file)))].join();
    return { rules, tracked: stampOf(statsOf(join(own, 'index'))) };
  }

  async head(): Promise<{ head: string | null; branch: string | null }> {
    if (!this.repository) return { head: null, branch: null };
    const ask = (...args: string[]) =>
      runGit([...INERT, ...args], { cwd: this.directory, env: this.env }).then(
        ({ output }) => output.toString().split('\n'),
        () => null,
      );
    const [head = null, ref] = (await ask('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--')) ?? [
      null,
      (await ask('symbolic-ref', '--quiet', 'HEAD'))?.[0],
    ];
    return { head, branch: /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1] ?? null };
  }

  /** A directory that its repository ignores as a whole, or whose repository git refuses, counts as outside any. */
  async settle(): Promise<void> {
    if (!this.repository || this.repository.root === this.directory) return;
    const call = { cwd: this.repository.root, env: this.env, maxCode: 128 };
    const { code } = await runGit([...INERT, 'check-ignore', '--no-index', '--quiet', this.directory], call);
    this.isInRepository = code === 1;
  }

  /** Those of the names that a rule matches, tracked or not. */
  async matching(names: Name[]): Promise<Set<Name>> {
    if (names.length === 0) return new Set();
    // Without the dot, a leading colon would be magic.
    const input = joinFields(names.map((name) => `./${name}`));
    const matched = await this.ask(['check-ignore', '--no-index', '-z', '--stdin'], { input, maxCode: 1 });
    return new Set(matched.map((name) => name.slice(2)));
  }

  async trackedThoughIgnored(): Promise<Name[]> {
    if (!this.isInRepository) return [];
    return this.ask(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard', '--sparse']);
  }

  private async ask(args: string[], call: Partial<GitCall> = {}): Promise<string[]> {
    const run = async (env: Environment) =>
      splitFields(
        (await runGit([...INERT, ...args], { ...call, cwd: this.directory, env, timeout: WAIT_MS })).output,
      );
    const outside = () => run({ ...this.env, GIT_DIR: this.store.path, GIT_WORK_TREE: this.directory });
    if (!this.isInRepository) return outside();
    return run(this.env).catch((error) => (error instanceof Stalled ? Promise.reject(error) : outside()));
  }
}
