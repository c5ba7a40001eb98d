/** What a landing would do, and whether it can begin. Nothing here changes a repository. */
import { Checkout } from '../../git/git.ts';
import { tipOf } from '../../git/merge.ts';
import type { Landing, LandPreview, LandWishes } from '../../model/landing.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { Worktree } from '../../model/work.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { rangeOf } from '../work/changes.ts';
import { previewMerge } from '../work/commit-and-merge.ts';
import { survey, type Workplace } from '../work/survey.ts';

export function workplaceOf(live: LiveSession): Workplace {
  const environment = live.environment();
  return { worktree: live.record.session.worktree, environment, range: () => rangeOf(live, environment) };
}

export function worktreeOf({ name, worktree }: Session): Worktree {
  if (worktree) return worktree;
  throw new Problem(
    'usage',
    `${name} has no worktree, so its work is in place already. \`reeve commit\` commits it.`,
  );
}

function targetOf(session: Session, into: string | undefined): string {
  const { target: own, branch } = worktreeOf(session);
  const target = into ?? own;
  if (!target)
    throw new Problem('usage', 'Its worktree was made from a detached head. Name a branch with `--into`.');
  if (target === branch)
    throw new Problem('usage', `The session is on ${target} itself. Name another branch.`);
  return target;
}

/** What `queueLanding` takes. Throws if the work is no longer the tree that was `seen`. */
export async function planLanding(
  live: LiveSession,
  wishes: LandWishes,
  seen?: string,
): Promise<Pick<Landing, 'id' | 'wishes' | 'target' | 'queuedAt'>> {
  const { clock, newId, sessions } = live.services;
  const { session } = live.record;
  const target = targetOf(session, wishes.into);
  await tipOf(new Checkout(worktreeOf(session).source, live.environment()), target);
  if (seen !== undefined) await survey(workplaceOf(live), seen);
  // The order must not hang on the clock, which can stand still or go back.
  const places = sessions().flatMap(({ landing }) =>
    landing && landing.phase !== 'ended' ? landing.queuedAt + 1 : [],
  );
  return { id: newId(), wishes, target, queuedAt: Math.max(clock.now(), ...places) };
}

export async function previewLanding(
  live: LiveSession,
  wishes: Pick<LandWishes, 'into' | 'checks'>,
): Promise<LandPreview> {
  const { session } = live.record;
  const target = targetOf(session, wishes.into);
  const { tree, uncommitted, message, merge } = await previewMerge(
    { ...workplaceOf(live), message: session.name },
    wishes,
  );
  const { commits = 0, conflicts = [], obstacle = null } = merge ?? {};
  const checks = (wishes.checks ?? []).map((command) => ({ command, from: 'call' as const }));
  return {
    tree,
    target,
    commits,
    uncommitted,
    message,
    conflicts,
    obstacle,
    checks,
    sandboxed: false,
    unverified: null,
    remote: null,
    defaults: {},
  };
}
