/** What each of the steps that go through `runGit` does to the made-up repository. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyWork, commitChild, copyWork, resetChild } from '../../../src/git/child-work.ts';
import { diffOf } from '../../../src/git/diff.ts';
import { Checkout } from '../../../src/git/git.ts';
import { bringIn, buildMerge, obstacleIn, tipOf } from '../../../src/git/merge.ts';
import { moveTarget } from '../../../src/git/move-target.ts';
import { removeWorktree } from '../../../src/git/removal/remove.ts';
import { whyKeep } from '../../../src/git/removal/why-keep.ts';
import { checkoutOf, repositoryAt } from '../../../src/git/repository.ts';
import { startingPoint } from '../../../src/git/starting-point.ts';
import { addWorktree, discardWorktree } from '../../../src/git/worktrees.ts';
import { tryCommit } from '../../../src/supervisor/landing/trial/try-commit.ts';
import { makeAnew, startOf } from '../../../src/supervisor/removal/renew.ts';
import { commitFound } from '../../../src/supervisor/work/commit-and-merge.ts';
import { diffRangeOf } from '../../../src/supervisor/work/diff-range.ts';
import { survey } from '../../../src/supervisor/work/survey.ts';
import { prepareTree } from '../../../src/supervisor/worktrees/prepare-tree.ts';
import { tearDown } from '../../../src/supervisor/worktrees/tear-down.ts';
import { differing, isGreen, MARKED, mergeFiles, type Repository, TARGET } from './repository.ts';

export interface Witness {
  passed(commit: string): void;
  moved(from: string, to: string): void;
}

/** What a step hands out. Whatever else is asked of it, git has nothing to say. */
function checkoutAt(repository: Repository, path: string): Checkout {
  return Object.assign(new Checkout(path, {}), {
    run: async () => ({ failed: false, exitCode: 0, stdout: '', stderr: '' }),
    commitOf: async (name: string) => repository.resolve(path, name),
    isAncestor: async (commit: string, of: string) => repository.isAncestor(commit, of),
    changedBetween: async (a: string, b: string) => differing(repository.filesOf(a), repository.filesOf(b)),
  });
}

/** The supervisor reads from the disk which working trees a repository has. */
function layOut(root: string, path: string, name: string): void {
  const own = join(root, '.git', 'worktrees', name);
  for (const directory of [own, path]) mkdirSync(directory, { recursive: true });
  writeFileSync(join(path, '.git'), `gitdir: ${own}`);
  for (const [file, text] of Object.entries({ HEAD: '', commondir: '../..', gitdir: join(path, '.git') }))
    writeFileSync(join(own, file), text);
}

export function madeUpSteps(repository: Repository, witness: Witness) {
  const { root, trees, branches } = repository;
  const at = (path: string) => checkoutAt(repository, path);
  const uncommittedIn = (path: string) =>
    differing(repository.filesOf(repository.headOf(path)), trees.get(path).files);
  const commitAll = (path: string) =>
    uncommittedIn(path).length > 0 ? repository.commitIn(path) : repository.headOf(path);
  mkdirSync(join(root, '.git'));
  writeFileSync(join(root, '.git', 'HEAD'), '');

  function start(path: string, base = 'HEAD') {
    const commit = repository.resolve(path, base);
    const target = repository.isAncestor(commit, branches.get(TARGET)) ? TARGET : null;
    return { source: at(root), below: '', commit, target };
  }

  function add(_journal, directory: Checkout, _name, parent: string, base?: string) {
    const { commit, target } = start(directory.path, base);
    const name = `tree${trees.size}`;
    const [path, branch] = [join(parent, name), `reeve/${name}`];
    layOut(root, path, name);
    trees.set(path, { branch, files: {} });
    repository.resetIn(path, commit);
    // With a port of its own, none is looked for.
    return { worktree: { path, branch, source: root, target, setup: 'due', port: trees.size }, cwd: path };
  }

  function whyNeeded(_source, { path, merged }): string | null {
    const head = repository.headOf(path);
    const isMerged = repository.isAncestor(head, branches.get(TARGET)) || merged.length > 0;
    return uncommittedIn(path).length > 0 || !isMerged ? 'it has work that would be lost' : null;
  }

  /** A removed worktree stays in the model, as nothing may work in it before this. */
  function renew(_live, _source, { path }, commit: string) {
    repository.resetIn(path, commit);
    return true;
  }

  function look({ worktree: { path } }) {
    const { branch, files, merging } = trees.get(path);
    const uncommitted = uncommittedIn(path);
    return {
      ...{ root: at(path), head: repository.headOf(path), branch, tree: JSON.stringify(files), uncommitted },
      needsCommit: uncommitted.length > 0 || merging !== undefined,
      marked: Object.keys(files).filter((name) => files[name] === MARKED),
    };
  }

  function build(_checkout, { tip, work, squash }) {
    if (repository.isAncestor(work, tip)) return { outcome: 'nothing-to-merge' };
    if (!squash && repository.isAncestor(tip, work)) return { outcome: 'built', commit: work };
    const { files, conflicts } = repository.merge(tip, work);
    if (conflicts.length > 0) return { outcome: 'conflict', conflicts };
    if (squash && differing(files, repository.filesOf(tip)).length === 0)
      return { outcome: 'nothing-to-merge' };
    return { outcome: 'built', commit: repository.commit(files, tip, ...(squash ? [] : [work])) };
  }

  function check(_job, { commit, checks: [{ command }] }) {
    if (!isGreen(repository.filesOf(commit))) return { command, exitCode: 1, evidence: 'It is red.' };
    witness.passed(commit);
    return null;
  }

  function move(_journal, _checkout, target: string, from: string, to: string) {
    const tip = branches.get(target);
    if (tip !== from) return repository.isAncestor(to, tip) ? 'moved' : 'stale';
    repository.resetIn(root, to);
    witness.moved(from, to);
    return 'moved';
  }

  function beginMerge(_journal, { path }: Checkout, target: string) {
    const { files, conflicts } = repository.merge(repository.headOf(path), branches.get(target));
    Object.assign(trees.get(path), { files, merging: branches.get(target) });
    return conflicts;
  }

  function copy(parent: Checkout, child: Checkout) {
    const commit = repository.commit(trees.get(parent.path).files, repository.headOf(parent.path));
    repository.resetIn(child.path, commit);
    return commit;
  }

  function apply({ path }: Checkout, { from, to }) {
    const tree = trees.get(path);
    const { files, conflicts } = mergeFiles(repository.filesOf(from), tree.files, repository.filesOf(to));
    if (conflicts.length === 0) tree.files = files;
    return { conflicts };
  }

  const found = ({ path }: Checkout) => ({
    repository: join(root, '.git'),
    root: path,
    startCommit: repository.headOf(path),
  });
  return new Map<unknown, (...args: never[]) => unknown>([
    [repositoryAt, found],
    [diffRangeOf, (_session, work) => ({ root: at(work.root), base: work.startCommit, against: TARGET })],
    [startingPoint, ({ path }, base) => start(path, base)],
    [addWorktree, add],
    [discardWorktree, () => {}],
    [whyKeep, whyNeeded],
    [removeWorktree, (_journal, source, worktree) => ({ keptBecause: whyNeeded(source, worktree) })],
    [startOf, () => ({ target: TARGET, name: TARGET, commit: branches.get(TARGET) })],
    [makeAnew, renew],
    [tearDown, () => null],
    [diffOf, () => []],
    [prepareTree, () => {}],
    [tipOf, (_checkout, branch) => branches.get(branch)],
    [survey, look],
    [commitFound, (_journal, { root, tree }) => repository.commitIn(root.path, JSON.parse(tree))],
    [buildMerge, build],
    [obstacleIn, () => null],
    [checkoutOf, () => null],
    [tryCommit, check],
    [moveTarget, move],
    [bringIn, beginMerge],
    [resetChild, ({ path }, commit) => repository.resetIn(path, commit)],
    [copyWork, copy],
    [commitChild, ({ path }) => commitAll(path)],
    [applyWork, apply],
  ]);
}
