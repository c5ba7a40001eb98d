/** The programs that take a copied text. Unlike a terminal, they say whether they did. */

import { findExecutable, pick } from '../system/environment.ts';

const WAIT_MS = 3000;

/** Each with the variable that it needs. Without one, it has the clipboard of its own machine. */
const DESKTOP: [command: string[], variable?: string][] = [
  [['wl-copy'], 'WAYLAND_DISPLAY'],
  [['xclip', '-selection', 'clipboard'], 'DISPLAY'],
  [['xsel', '--clipboard', '--input'], 'DISPLAY'],
  [['pbcopy']],
];

/** What tmux knows of the terminal that is attached to it. */
export interface TmuxClient {
  term: string;
  /** It hands its buffer to that terminal. */
  setsClipboard: boolean;
  allowsPassthrough: boolean;
}

export async function copyToDesktop(text: string, environment: NodeJS.ProcessEnv): Promise<boolean> {
  const isRemote = Boolean(environment.SSH_CONNECTION || environment.SSH_TTY);
  for (const [command, variable] of DESKTOP) {
    const isThePersons = variable ? environment[variable] : !isRemote;
    if (isThePersons && (await run(command, environment, text)) !== null) return true;
  }
  return false;
}

/** By default tmux refuses a program's OSC 52, and yet passes its own buffer on. Null if it was not reached. */
export async function copyToTmux(text: string, environment: NodeJS.ProcessEnv): Promise<TmuxClient | null> {
  if (!environment.TMUX || (await run(['tmux', 'load-buffer', '-w', '-'], environment, text)) === null)
    return null;
  const format = '#{client_termname} #{client_termfeatures} #{allow-passthrough}';
  const answer = await run(['tmux', 'display-message', '-p', format], environment);
  const [term = '', features = '', passthrough = ''] = answer?.split(' ') ?? [];
  return {
    term,
    setsClipboard: features.includes('clipboard'),
    allowsPassthrough: !['0', 'off'].includes(passthrough),
  };
}

/** What it printed, or null if it is missing or failed. */
async function run([name = '', ...args]: string[], environment: NodeJS.ProcessEnv, input?: string) {
  const env = pick(environment, Object.keys(environment));
  const program = findExecutable(name, env);
  if (!program) return null;
  // Loading execa would delay the first frame.
  const { execa } = await import('execa');
  const { failed, stdout } = await execa(program, args, {
    env,
    extendEnv: false,
    input: input ?? '',
    // A program that has taken a text stays behind to serve it, and would hold a pipe open.
    stdout: input === undefined ? 'pipe' : 'ignore',
    stderr: 'ignore',
    timeout: WAIT_MS,
    reject: false,
  });
  return failed ? null : String(stdout ?? '');
}
