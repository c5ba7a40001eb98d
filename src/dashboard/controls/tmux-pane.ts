import type { TmuxPane } from '../../model/elsewhere.ts';
import { Problem } from '../../model/problem.ts';

const TIMEOUT_MS = 5000;

/** Has the tmux client that shows the dashboard show this pane. It only ever asks the server that it runs in. */
export async function jumpToPane({ socket, id }: TmuxPane, environment: NodeJS.ProcessEnv): Promise<void> {
  // tmux would read anything else as a pattern, or as a further command.
  if (!/^%\d+$/.test(id)) throw new Problem('failed', `"${id}" does not name a tmux pane.`);
  const own = environment.TMUX?.replace(/,[^,]*,[^,]*$/, '');
  if (own !== socket) {
    const cause = own ? 'is in another tmux server' : 'does not run in tmux';
    throw new Problem('failed', `This dashboard ${cause}. Attach with: tmux -S ${socket} attach -t ${id}`);
  }
  // Loading execa would delay the first frame.
  const { execa } = await import('execa');
  const options = { env: environment, extendEnv: false, reject: false, timeout: TIMEOUT_MS } as const;
  const { failed, stderr, shortMessage } = await execa(
    'tmux',
    ['-S', socket, 'switch-client', '-t', id],
    options,
  );
  if (failed) throw new Problem('failed', `tmux could not go to its pane: ${stderr || shortMessage}`);
}
