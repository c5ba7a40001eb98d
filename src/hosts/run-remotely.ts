import { type Host, loadHosts } from '../config/hosts.ts';
import { resolvePaths } from '../config/paths.ts';
import { unqualified } from '../model/host.ts';
import { Problem } from '../model/problem.ts';
import { quotedForAnyShell } from '../system/command-line.ts';
import type { Environment } from '../system/environment.ts';
import { FIRST_BUILD } from '../version.ts';
import { locateSsh, SshChannel } from './ssh-channel.ts';

/** The link was lost, or a signal such as Ctrl+C ended the command. */
export const SSH_BROKE_OFF = 255;

function hostNamed(name: string, environment: Environment): Host {
  const host = loadHosts(resolvePaths(environment)).find((known) => known.name === name);
  if (!host) throw new Problem('not-found', `There is no host "${name}". \`reeve host ls\` lists them.`);
  return host;
}

/** The program and the arguments that run `reeve` on that machine. `words` go through its shell. */
function sshCommand(
  host: Host,
  words: string,
  environment: Environment,
  hasTerminal: boolean,
): [string, ...string[]] {
  // Without the log level, ssh leaves a line about the closed connection.
  const options = [hasTerminal ? '-t' : '-T', '-o', 'RemoteCommand=none', '-o', 'LogLevel=ERROR'];
  return [locateSsh(environment), ...options, '--', host.target, `${host.command} ${words}`];
}

/**
 * Runs `reeve` on that machine, in this terminal, and resolves with its exit code. Without a terminal its input is
 * empty and lasts as long as this process, unless it `takesInput`.
 */
async function runRemotely(
  host: Host,
  words: string,
  environment: Environment,
  takesInput = false,
): Promise<number> {
  const hasTerminal = process.stdin.isTTY && process.stdout.isTTY;
  const { execa } = await import('execa');
  const [ssh, ...args] = sshCommand(host, words, environment, hasTerminal);
  const { exitCode = 1 } = await execa(ssh, args, {
    env: environment,
    extendEnv: false,
    stdio: [hasTerminal || takesInput ? 'inherit' : 'pipe', 'inherit', 'inherit'],
    reject: false,
  });
  return exitCode;
}

function idThere(name: string, session: string): string {
  const id = unqualified(name, session);
  // The id came from that machine.
  if (!/^\w+$/.test(id))
    throw new Problem('not-found', `There is no session "${session}". \`reeve ls\` lists them.`);
  return id;
}

function shellWords(name: string, session: string, args: string[]): string {
  return `shell ${idThere(name, session)} ${quotedForAnyShell(...args)}`;
}

/** Runs `reeve shell` on the session's own machine, and resolves with its exit code. */
export function runShellRemotely(
  name: string,
  session: string,
  args: string[],
  environment: Environment,
): Promise<number> {
  return runRemotely(hostNamed(name, environment), shellWords(name, session, args), environment, true);
}

/** The same as a command for another terminal. */
export function remoteShellCommand(
  name: string,
  session: string,
  args: string[],
  environment: Environment,
): string[] {
  return sshCommand(hostNamed(name, environment), shellWords(name, session, args), environment, true);
}

/** Runs `reeve open` on the session's own machine. */
export async function openRemotely(name: string, session: string, environment: Environment): Promise<void> {
  const id = idThere(name, session);
  if ((await runRemotely(hostNamed(name, environment), `open ${id}`, environment)) !== 0)
    throw new Problem('failed', `Opening it on ${name} failed. \`reeve open ${session}\` shows why.`);
}

/** Runs `reeve daemon restart` there, so that the sessions' variables stay on their machine. */
export async function restartRemotely(
  name: string,
  { now, json }: { now?: boolean; json: boolean },
  environment: Environment,
): Promise<number> {
  const host = hostNamed(name, environment);
  const channel = new SshChannel(host, environment, false);
  const { build } = await channel.greeting.finally(() => channel.close());
  if (!build) {
    const cause = `${name} has Reeve ${FIRST_BUILD.version}, which cannot restart its supervisor.`;
    throw new Problem('version', `${cause} Upgrade Reeve there, then run this again.`);
  }
  const flags = ['--while-input-lasts', now && '--now', json && '--json'].filter(Boolean);
  const exitCode = await runRemotely(host, `daemon restart ${flags.join(' ')}`, environment);
  if (exitCode !== SSH_BROKE_OFF) return exitCode;
  throw new Problem('unreachable', `The restart on ${name} was broken off. Run this again to finish it.`);
}
