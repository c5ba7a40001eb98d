import { execa } from 'execa';
import { remoteShellCommand, SSH_BROKE_OFF } from '../../../hosts/run-remotely.ts';
import { type Environment, pick } from '../../../system/environment.ts';
import { LOGIN_SHELL, type Located, remoteArguments } from './workplace.ts';

const TIMEOUT_MS = 5000;
/** From this width, both halves have room side by side. */
const WIDE = 200;

/** A pane closes with its program, and would take the reason for a failure with it. */
const PAUSE = '{ printf "Enter closes this pane. "; read -r line; }';
const IN_DIRECTORY = `cd -- "$1" && ${LOGIN_SHELL}; ${PAUSE}`;
const OVER_SSH = `"$@"; [ $? -ne ${SSH_BROKE_OFF} ] || ${PAUSE}`;

/**
 * Opens the shell in a new pane next to this one. False if there is no tmux, or it has no room.
 * The directory is an argument of a fixed script: tmux would expand it in `-c`, where `#(…)` runs a command.
 */
export async function splitTmux(place: Located, environment: Environment, columns: number): Promise<boolean> {
  const { TMUX, TMUX_PANE: pane = '' } = environment;
  if (!TMUX || !/^%\d+$/.test(pane)) return false;
  const { host, session, cwd } = place;
  const script = host
    ? [OVER_SSH, 'sh', ...remoteShellCommand(host, session, remoteArguments([]), environment)]
    : [IN_DIRECTORY, 'sh', cwd];
  // The keys with which this dashboard reaches the host.
  const variables = Object.entries(pick(environment, host ? ['SSH_AUTH_SOCK'] : []));
  const args = [
    ...['split-window', columns >= WIDE ? '-h' : '-v', '-t', pane],
    ...variables.flatMap(([name, value]) => ['-e', `${name}=${value}`]),
    ...['--', '/bin/sh', '-c', ...script],
  ];
  const options = { env: environment, extendEnv: false, reject: false, timeout: TIMEOUT_MS } as const;
  // To tmux, a semicolon at the end of an argument begins its next command.
  const literal = args.map((arg) => arg.replace(/;$/, '\\;'));
  return !(await execa('tmux', literal, options)).failed;
}
