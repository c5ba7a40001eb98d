import { shortCommit } from './format.ts';
import { Problem } from './problem.ts';
import type { Session } from './session.ts';

/** For what needs the files of a session whose worktree went after it landed. `otherwise` is another way to the goal. */
export function checkNotRemoved({ name, worktree, landed }: Session, otherwise = ''): void {
  if (!worktree?.removed) return;
  const where = landed ? ` on ${landed.target} as ${shortCommit(landed.commit)}` : '';
  throw new Problem(
    'conflict',
    `${name} has landed${where}, and its worktree is removed. A message or \`reeve resume ${name}\` gives it a new one.${otherwise && ` ${otherwise}`}`,
  );
}
