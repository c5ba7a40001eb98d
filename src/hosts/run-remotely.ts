import { loadHosts } from '../config/hosts.ts';
import { resolvePaths } from '../config/paths.ts';
import { unqualified } from '../model/host.ts';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { locateSsh } from './ssh-channel.ts';

/** Runs `reeve` on that machine, in this terminal, and resolves with its exit code. `words` go through its shell. */
export async function runRemotely(name: string, words: string, environment: Environment): Promise<number> {
  const host = loadHosts(resolvePaths(environment)).find((known) => known.name === name);
  if (!host) throw new Problem('not-found', `There is no host "${name}". \`reeve host ls\` lists them.`);
  const { execa } = await import('execa');
  // Without the log level, ssh leaves a line about the closed connection.
  const options = [process.stdout.isTTY ? '-t' : '-T', '-o', 'RemoteCommand=none', '-o', 'LogLevel=ERROR'];
  const args = [...options, '--', host.target, `${host.command} ${words}`];
  const { exitCode = 1 } = await execa(locateSsh(environment), args, {
    env: environment,
    extendEnv: false,
    stdio: 'inherit',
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
  if ((await runRemotely(name, `open ${id}`, environment)) !== 0)
    throw new Problem('failed', `Opening it on ${name} failed. \`reeve open ${session}\` shows why.`);
}
