/** Gives a session whose worktree went after a landing a new one: at the same path, which is all that its agent knows. */

import { existsSync } from 'node:fs';
import { Checkout } from '../../git/git.ts';
import { removeWorktree } from '../../git/removal/remove.ts';
import { type Removable, recordOf } from '../../git/removal/why-keep.ts';
import { addWorktreeAt } from '../../git/worktrees.ts';
import { shortCommit } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import type { Step } from '../step/step.ts';
import { queueOf, removableOf } from './take-away.ts';

interface Start {
  target: string | null;
  /** The target, its upstream, or the checkout's head. */
  name: string;
  commit: string;
}

/** Does nothing unless the worktree is removed, and leaves its set-up due. Safe to repeat. */
export async function renewWorktree(live: LiveSession): Promise<void> {
  const { worktree } = live.record.session;
  if (!worktree?.removed) return;
  await live.services.queues.run(queueOf(worktree.path), async () => {
    const { session } = live.record;
    if (!session.worktree?.removed) return;
    const place = removableOf(session, worktree);
    const source = new Checkout(place.source, live.environment());
    const start = await live.services.runGit(startOf, source, session);
    const isNew = await live.services.runGit(makeAnew, live, source, place, start.commit);
    live.apply((step) => markRenewed(step, place.source, start, isNew));
  });
}

/** Where new work begins. A pull request is merged into the target's upstream, which the target may have yet to follow. */
export async function startOf(source: Checkout, { landed, worktree }: Session): Promise<Start> {
  if (!existsSync(source.path))
    throw new Problem('not-found', `Its repository ${source.path} is gone. Restore it.`);
  for (const target of [landed?.target, worktree?.target, await source.branch()]) {
    const commit = target && (await source.commitOf(`refs/heads/${target}`));
    if (!commit) continue;
    const upstream = await source.commitOf(`${target}@{upstream}`);
    const hasWork = async (tip: string) =>
      landed && (await source.find('merge-base', '--is-ancestor', landed.commit, tip)) !== null;
    const isBehind = upstream && !(await hasWork(commit)) && (await hasWork(upstream));
    return isBehind
      ? { target, name: `the upstream of ${target}`, commit: upstream }
      : { target, name: target, commit };
  }
  return {
    target: null,
    name: "the checkout's head",
    commit: await source.read('rev-parse', '--verify', 'HEAD'),
  };
}

/** False if there is one already: a fork has made it, or its removal never came about. */
export async function makeAnew(
  live: LiveSession,
  source: Checkout,
  place: Removable,
  commit: string,
): Promise<boolean> {
  const { journal } = live.services;
  const { path, branch } = place;
  const refuse = (cause: string) => new Problem('conflict', `Its new worktree cannot be made: ${cause}.`);
  await journal.recover(source);
  if (existsSync(path)) {
    if ((await recordOf(source, path)).record) return false;
    throw refuse(`${path} is in the way. Move that`);
  }
  // What a crash has left of the old one.
  const { keptBecause } = await removeWorktree(journal, source, place);
  if (keptBecause) throw refuse(keptBecause);
  if (await addWorktreeAt(journal, source, { path, branch, commit }, live.record.session.cwd)) return true;
  throw refuse(`the branch ${branch} is in the way. Rename that`);
}

function markRenewed(step: Step, source: string, { target, name, commit }: Start, isNew: boolean): void {
  if (!step.session.worktree) return;
  const { removed, ...worktree } = step.session.worktree;
  const { work, untold = [] } = step.session;
  const item = `renewed:${step.around.newId()}`;
  const from = isNew ? `, from ${name} as it is now (${shortCommit(commit)})` : '';
  const report = `Your earlier work here was merged, and its worktree was then removed. You are in a fresh one at the same path${from}. Files may have changed since you read them, so read them again. Files that git ignores, and processes that you left running, may be gone.`;
  step.notice('info', `It works in a new worktree${from}.`, item);
  step.update({
    worktree: { ...worktree, source, target, setup: 'due' },
    work: work && { ...work, startCommit: commit, edited: [], files: [], added: 0, removed: 0 },
    untold: [...untold, { item, isRunning: false, report }],
  });
}
