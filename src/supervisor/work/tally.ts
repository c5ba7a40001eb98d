import { existsSync } from 'node:fs';
import { diffOf } from '../../git/diff.ts';
import { Checkout } from '../../git/git.ts';
import { repositoryAt } from '../../git/repository.ts';
import { pathsOf } from '../../grants/guarded-paths.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { Work } from '../../model/work.ts';
import type { Environment } from '../../system/environment.ts';
import type { Attended } from '../attendant.ts';
import { type Scope, scopeOf } from './scope.ts';

/** Keeps count of what each session has changed, with one git at a time so that many sessions cannot swamp the machine. */
export class Tally {
  private counting = Promise.resolve();
  private readonly due = new Set<Attended>();
  private readonly landings = new Map<string | undefined, Promise<unknown>>();

  constructor(private readonly sessions: () => Session[]) {}

  async scope(attended: Attended, environment: Environment): Promise<Scope> {
    const { cwd, worktree } = attended.record.session;
    if (!existsSync(worktree?.path ?? cwd)) {
      const rest = worktree
        ? `What it committed is on the branch ${worktree.branch}, and can still be merged.`
        : 'Restore it.';
      throw new Problem('not-found', `${worktree?.path ?? cwd} is gone. ${rest}`);
    }
    const work = await this.begin(attended, environment);
    const { session } = attended.record;
    if (work) return scopeOf(session, work, this.sessions(), environment);
    throw new Problem('failed', `${session.cwd} is not in a git repository. Run \`git init\` there.`);
  }

  /** Resolves when the session's counts are current. */
  refresh(attended: Attended): Promise<void> {
    if (this.due.has(attended)) return this.counting;
    this.due.add(attended);
    this.counting = this.counting.then(() => {
      this.due.delete(attended);
      // Where git fails, the last counts stay. Opening the diff says why.
      return this.count(attended).catch(() => {});
    });
    return this.counting;
  }

  /** Runs what commits or merges after all else that does so in the repository, and counts again. */
  async alone<T>(attended: Attended, act: () => Promise<T>): Promise<T> {
    const repository = (await this.begin(attended))?.repository;
    const result = (this.landings.get(repository) ?? Promise.resolve())
      .then(act)
      .finally(() => this.refresh(attended));
    this.landings.set(
      repository,
      result.catch(() => {}),
    );
    return result;
  }

  /** Notes where the session's work starts from, the first time that its directory is found in a repository. */
  async begin(attended: Attended, environment = attended.environment()): Promise<Work | undefined> {
    const { work, cwd } = attended.record.session;
    const found = work ? null : await repositoryAt(new Checkout(cwd, environment));
    const fresh = found && { ...found, edited: [], files: [], added: 0, removed: 0 };
    if (fresh) attended.applyInTurn((step) => step.update({ work: step.session.work ?? fresh }));
    return attended.record.session.work;
  }

  private async count(attended: Attended): Promise<void> {
    const scope = await this.scope(attended, attended.environment());
    const files = await diffOf(scope.root, scope, false);
    const counts = {
      files: pathsOf(files).slice(0, LIMITS.listedFiles),
      added: files.reduce((sum, { added }) => sum + added, 0),
      removed: files.reduce((sum, { removed }) => sum + removed, 0),
    };
    attended.applyInTurn((step) =>
      step.update({ work: step.session.work && { ...step.session.work, ...counts } }),
    );
  }
}
