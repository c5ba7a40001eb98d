/** All that a backlog itself does with git. */
import { Checkout } from '../../git/git.ts';
import { buildMerge } from '../../git/merge.ts';
import type { RunGit } from '../../git/run-git.ts';
import { startingPoint } from '../../git/starting-point.ts';
import type { TaskRecord } from '../../model/backlog-record.ts';
import { whyBusy } from '../../model/busy.ts';
import { describeFew } from '../../model/format.ts';
import { Problem } from '../../model/problem.ts';
import type { Environment } from '../../system/environment.ts';
import { workplaceOf } from '../landing/plan.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { aloneInRepository } from '../work/changes.ts';
import { commitFound } from '../work/commit-and-merge.ts';
import { proposeMessage } from '../work/proposed-message.ts';
import { survey } from '../work/survey.ts';

export interface Predecessor {
  task: TaskRecord;
  /** Undefined once its session is removed. */
  live: LiveSession | undefined;
}

/** A predecessor has been set to work again while its successor was starting, which then waits as `stillAtWork` says. */
export class StillAtWork extends Error {}

/** The first whose work a task would build on, and which cannot be committed under its agent's hands. */
export function stillAtWork(
  { draft, session }: TaskRecord,
  predecessors: Predecessor[],
): Predecessor | undefined {
  if (session || !draft.run.worktree) return undefined;
  return predecessors.find((each) => {
    const own = each.live?.record.session;
    return own?.worktree && !own.worktree.removed && !hasLanded(each) && whyBusy(own);
  });
}

/** The branch is named at loading, so that the person may check out another while the tasks wait. */
export async function baseFor(runGit: RunGit, cwd: string, base: string | undefined, client: Environment) {
  const { target } = await runGit(startingPoint, new Checkout(cwd, client), base);
  return base ?? target ?? undefined;
}

/** Where a task begins whose predecessors have not all landed. Undefined if the target has all of their work. */
export async function buildOn(
  runGit: RunGit,
  { draft: { run } }: TaskRecord,
  predecessors: Predecessor[],
  client: Environment,
): Promise<{ base: string; target: string | undefined } | undefined> {
  const withBranch = predecessors.filter(({ task }) => task.draft.run.worktree);
  const unlanded = withBranch.filter((each) => !hasLanded(each));
  if (!run.worktree || unlanded.length === 0) return undefined;
  const {
    source,
    commit: tip,
    target,
  } = await runGit(startingPoint, new Checkout(run.cwd, client), run.base);

  const parts: { name: string; commit: string }[] = [];
  for (const each of unlanded) {
    // One in another repository only had to come first.
    const commit = await source.commitOf(await workOf(each));
    if (commit && !(await source.isAncestor(commit, tip))) parts.push({ name: each.task.id, commit });
  }
  const [first, ...others] = parts;
  if (!first) return undefined;
  if (parts.length < withBranch.length) others.push({ name: target ?? 'its base', commit: tip });

  let base = first.commit;
  for (const { name, commit } of others) {
    const built = await runGit(buildMerge, source, {
      tip: base,
      work: commit,
      message: `Merge the work of ${name}`,
    });
    if (built.outcome === 'built') base = built.commit;
    if (built.outcome !== 'conflict') continue;
    const cause = `It builds on ${describeFew([first, ...others].map((part) => part.name))}, which conflict in ${describeFew(built.conflicts)}.`;
    throw new Problem('conflict', `${cause} Land them, and retry it.`);
  }
  return { base, target: target ?? undefined };
}

/** What a pull request has merged may be on the remote only. */
function hasLanded({ task, live }: Predecessor): boolean {
  const { landed, activityCause } = live?.record.session ?? {};
  if (task.draft.land !== 'none') return task.draft.land === 'merge';
  return Boolean(landed ? !landed.pullRequest : activityCause === 'merge' || (!live && task.ending?.commit));
}

/** The commit that holds its work, which is made if need be. */
async function workOf({ task, live }: Predecessor): Promise<string> {
  const worktree = live?.record.session.worktree;
  if (!live || !worktree || worktree.removed) {
    const commit = worktree?.removed?.head ?? task.ending?.commit;
    if (commit) return commit;
    throw new Problem('not-found', `It builds on ${task.id}, whose session was removed. Retry ${task.id}.`);
  }
  return aloneInRepository(live, async () => {
    const found = await live.services.runGit(survey, workplaceOf(live));
    const { root, head, tree, needsCommit } = found;
    if (head && !needsCommit) return head;
    // Its head may lack all that it did for its task.
    if (whyBusy(live.record.session)) throw new StillAtWork();
    const message = await proposeMessage(live, root, head ?? tree, tree);
    return live.services.runGit(commitFound, live.services.journal, found, message);
  });
}
