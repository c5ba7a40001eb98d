import { Problem } from '../../model/problem.ts';

export function requireTerminal(): void {
  if (process.stdin.isTTY && process.stdout.isTTY) return;
  throw new Problem(
    'usage',
    'The dashboard needs a terminal. Use `ssh -t`, or a command such as `reeve ls`.',
  );
}
