/** How a landing is put into words, on every screen. Nothing here is cleaned yet. */
import { describeExit, describeFew, plural, shortCommit } from './format.ts';
import { type FailedCheck, type Landed, type Landing, MOST_HAND_BACKS } from './landing.ts';

export const NO_REMOTE =
  'The repository has no remote to push to. Add one named origin with `git remote add`, or land without a pull request.';

export function describeLanded({ target, commit, checks, pullRequest }: Landed): string {
  const place = `Landed on ${target} as ${shortCommit(commit)}`;
  if (pullRequest) return `${place}, by ${pullRequest}`;
  return `${place}, ${checks.length > 0 ? `${plural(checks.length, 'check')} passed` : 'untested'}`;
}

export function describeProgress({ phase, target, check, handBacks, result, wishes }: Landing): string {
  switch (phase) {
    case 'waiting':
      return `Lands on ${target} when its work is done`;
    case 'queued':
      return `Waits for its turn to land on ${target}`;
    case 'building':
      return `Building the commit for ${target}`;
    case 'checking':
      return check ? `Checking: ${check.trim().split('\n')[0]}` : 'Preparing the checks';
    case 'moving':
      return wishes.pullRequest ? 'Pushing' : `Moving ${target}`;
    case 'tidying':
      return 'Tidying up';
    case 'handed-back':
      return `Handed back, ${handBacks} of ${MOST_HAND_BACKS}: ${result?.reason}`;
    case 'ended':
      return result?.reason ?? 'Landed';
  }
}

export function describeConflict(target: string, conflicts: string[]): string {
  return `It conflicts with ${target} in ${describeFew(conflicts)}.`;
}

export function describeFailedCheck(target: string, { command, exitCode }: FailedCheck): string {
  return `With its work on ${target}, \`${command}\` ${describeExit(exitCode)}.`;
}

export function describeUnpublished(target: string, commits = 0): string | null {
  if (commits === 0) return null;
  return `The work builds on ${plural(commits, 'unpushed commit')} of your ${target}, which its branch takes along.`;
}
