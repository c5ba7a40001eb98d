/** The steps that every removal shares, whether the worktree's session stays, goes, or is long gone. */
import { existsSync } from 'node:fs';
import { Checkout } from '../../git/git.ts';
import { removeWorktree } from '../../git/removal/remove.ts';
import { type Removable, whyKeep } from '../../git/removal/why-keep.ts';
import { repoOf } from '../../model/repository.ts';
import type { Session } from '../../model/session.ts';
import type { Worktree } from '../../model/work.ts';
import type { Environment } from '../../system/environment.ts';
import { isAtOrInside } from '../../system/real-path.ts';
import { hasSandbox } from '../runtime/confined.ts';
import type { Services } from '../runtime/live-session.ts';
import { type Tenancy, tearDown } from '../worktrees/tear-down.ts';
import { sharedWithParent } from './children.ts';

export type Means = Pick<
  Services,
  'catalog' | 'journal' | 'runGit' | 'processes' | 'clock' | 'newId' | 'sessions'
>;

export interface Leaving {
  worktree: Removable & Tenancy;
  /** The ids of those that worked in it. */
  sessions: string[];
  environment: Environment;
}

/** What removes, restores or makes a worktree anew waits in this queue. */
export function queueOf(path: string): string {
  return `worktree:${path}`;
}

/** A child's parent is looked for among `others`. */
export function removableOf(
  session: Session,
  worktree: Worktree,
  others: Session[] = [],
): Removable & Tenancy {
  const { landed, pullRequest } = session;
  const { path, branch, source, target } = worktree;
  const merged = [
    landed?.commit,
    pullRequest?.state === 'merged' && pullRequest.head,
    ...sharedWithParent(session, others),
  ];
  return {
    ...{ path, branch, target },
    // It may have been made from another worktree, which has gone since.
    source: existsSync(source) ? source : repoOf(session),
    merged: merged.flatMap((commit) => commit || []),
    hadSandbox: hasSandbox(session),
  };
}

export function tenantsOf(sessions: Session[], path: string): Session[] {
  return sessions.filter(({ cwd, worktree }) => isAtOrInside(cwd, path) && !worktree?.removed);
}

export function whyInUse(sessions: Session[], path: string, except: string[] = []): string | null {
  const tenant = tenantsOf(sessions, path).find(({ id }) => !except.includes(id));
  return tenant ? `${tenant.name} works in it` : null;
}

/** Null if it may go. */
export async function whyItStays(
  means: Means,
  { worktree, sessions, environment }: Leaving,
): Promise<string | null> {
  const { path, source } = worktree;
  if (!existsSync(source)) return `its repository ${source} is gone`;
  return (
    whyInUse(means.sessions(), path, sessions) ??
    means.runGit(whyKeep, new Checkout(source, environment), worktree)
  );
}

/** For one that may go. All is asked again after the teardown, which takes time. Resolves with why it is kept. */
export async function tearDownAndRemove(
  means: Means,
  leaving: Leaving,
  whyNeeded: () => string | null = () => null,
): Promise<string | null> {
  const { worktree, sessions, environment } = leaving;
  return (
    (await means.runGit(tearDown, means, leaving)) ??
    whyNeeded() ??
    whyInUse(means.sessions(), worktree.path, sessions) ??
    (await means.runGit(removeWorktree, means.journal, new Checkout(worktree.source, environment), worktree))
      .keptBecause
  );
}
