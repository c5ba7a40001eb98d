/** The tmux pane in which a Claude Code runs. */

import { execa } from 'execa';
import type { TmuxPane } from '../../../model/elsewhere.ts';
import { type Environment, findExecutable } from '../../../system/environment.ts';

/** `$TMUX` is the server's socket, its pid and a session's number. */
export function paneOf({ TMUX = '', TMUX_PANE: id = '' }: Environment): TmuxPane | undefined {
  const socket = /^(\/.*),\d+,-?\d+$/.exec(TMUX)?.[1];
  return socket && /^%\d+$/.test(id) ? { socket, id } : undefined;
}

/** Whether it is the active pane of an attached terminal. Also true if tmux cannot tell. */
export async function isInView({ socket, id }: TmuxPane, environment: Environment): Promise<boolean> {
  const tmux = findExecutable('tmux', environment);
  if (!tmux) return true;
  const args = ['-S', socket, 'list-clients', '-F', '#{pane_id}'];
  const { failed, stdout } = await execa(tmux, args, { reject: false, timeout: 5000 });
  return failed || stdout.split('\n').includes(id);
}
