import { type Host, loadHosts } from '../config/hosts.ts';
import { resolvePaths } from '../config/paths.ts';
import { unqualified } from '../model/host.ts';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { FIRST_BUILD } from '../version.ts';
import { locateSsh, SshChannel } from './ssh-channel.ts';

/** The link was lost, or a signal such as Ctrl+C ended the command. */
const SSH_BROKE_OFF = 255;

function hostNamed(name: string, environment: Environment): Host {
  const host = loadHosts(resolvePaths(environment)).find((known) => known.name === name);
  if (!host) throw new Problem('not-found', `There is no host "${name}". \`reeve host ls\` lists them.`);
  return host;
}

/**
 * Runs `reeve` on that machine, in this terminal, and resolves with its exit code. `words` go through its shell.
 * Without a terminal its input is empty, and lasts as long as this process.
 */
async function runRemotely(host: Host, words: string, environment: Environment): Promise<number> {
  const hasTerminal = process.stdin.isTTY && process.stdout.isTTY;
  const { execa } = await import('execa');
  // Without the log level, ssh leaves a line about the closed connection.
  const options = [hasTerminal ? '-t' : '-T', '-o', 'RemoteCommand=none', '-o', 'LogLevel=ERROR'];
  const args = [...options, '--', host.target, `${host.command} ${words}`];
  const { exitCode = 1 } = await execa(locateSsh(environment), args, {
    env: environment,
    extendEnv: false,
    stdio: [hasTerminal ? 'inherit' : 'pipe', 'inherit', 'inherit'],
    reject: false,
  });
  return exitCode;
}

/** Runs `reeve open` on the session's own machine. */
export async function openRemotely(name: string, session: string, environment: Environment): Promise<void> {
  const id = unqualified(name, session);
  // The id came from that machine.
  if (!/^\w+$/.test(id))
    throw new Problem('not-found', `There is no session "${session}". \`reeve ls\` lists them.`);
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
