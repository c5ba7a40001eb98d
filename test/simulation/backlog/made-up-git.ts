/** Stands in for git. A step takes its time and may fail, and the supervisor may crash on either side of it. */
import type { RunGit } from '../../../src/git/run-git.ts';
import { Problem } from '../../../src/model/problem.ts';
import { tryCommit } from '../../../src/supervisor/landing/trial/try-commit.ts';
import type { Random } from '../../rig/random.ts';
import { madeUpSteps } from './git-steps.ts';
import { MARKED, Repository, TARGET } from './repository.ts';

/** The file that shows a session's work. */
export const fileOf = (session: string) => `work of ${session}`;

export class MadeUpGit {
  readonly repository: Repository;
  /** The commits on which the check has run and passed. */
  readonly passed = new Set<string>();
  onMove = (_from: string, _to: string) => {};
  isRough = true;
  private readonly lag: number;
  private readonly pending: (() => void)[] = [];
  private readonly steps: ReturnType<typeof madeUpSteps>;
  private edits = 0;

  constructor(
    root: string,
    private readonly random: Random,
    private readonly note: (text: string) => void,
  ) {
    this.lag = random.pick([0.05, 0.2, 0.5]) ?? 0;
    this.repository = new Repository(root);
    this.steps = madeUpSteps(this.repository, {
      passed: (commit) => this.passed.add(commit),
      moved: (from, to) => {
        note(`${TARGET} moves from ${from} to ${to}`);
        this.onMove(from, to);
      },
    });
  }

  get isBusy(): boolean {
    return this.pending.length > 0;
  }

  /** For one supervisor. Once that is dead, it gets no answer. */
  runner(survives: (moment: string) => boolean): RunGit {
    const { random, note } = this;
    return (step, ...args) =>
      new Promise((resolve, reject) => {
        const madeUp = this.steps.get(step);
        if (!madeUp)
          throw new Error(`${step.name} is not made up. Add it to test/simulation/backlog/git-steps.ts.`);
        if (!survives(`before ${step.name}`)) return;
        const finish = () => {
          const fails = this.isRough && random.chance(0.01);
          note(`git: ${step.name}${fails ? ' fails' : ''}`);
          const result = fails ? undefined : madeUp(...args);
          if (!survives(`after ${step.name}`)) return;
          if (fails) reject(new Problem('failed', 'git failed.'));
          else resolve(result);
        };
        if (this.isRough && random.chance(step === tryCommit ? 0.9 : this.lag)) this.pending.push(finish);
        else finish();
      });
  }

  /** Finishes one of the steps that are under way. Returns whether there was one. */
  settle(): boolean {
    if (!this.isBusy) return false;
    this.pending.splice(this.random.below(this.pending.length), 1)[0]?.();
    return true;
  }

  /** As after the journal's recovery, each step has happened wholly or not at all. */
  supervisorDied(): void {
    for (const finish of this.pending.splice(0)) if (this.random.chance(0.5)) finish();
  }

  /** An agent works in its worktree. It mostly mends what it finds, and sometimes gets in another's way. */
  edit(session: string, path: string): void {
    const { random, repository } = this;
    const tree = repository.trees.get(path);
    if (!tree || path === repository.root) return;
    const text = `edit ${++this.edits}`;
    const files = { ...tree.files, [fileOf(session)]: text };
    if (random.chance(0.8)) {
      for (const name of Object.keys(files)) if (files[name] === MARKED) files[name] = text;
      if (files.left) delete files.right;
    }
    if (!tree.files[fileOf(session)] && random.chance(0.6)) {
      const name = random.pick(['shared', 'left', 'right']);
      files[name] = name === 'shared' ? text : name;
    }
    tree.files = files;
  }

  commitByHand(): void {
    const { repository } = this;
    const tip = repository.branches.get(TARGET);
    const commit = repository.commit({ ...repository.filesOf(tip), own: `edit ${++this.edits}` }, tip);
    this.note(`the person commits ${commit} on ${TARGET}`);
    repository.resetIn(repository.root, commit);
  }
}
