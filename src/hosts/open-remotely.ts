import { loadHosts } from '../config/hosts.ts';
import { resolvePaths } from '../config/paths.ts';
import { unqualified } from '../model/host.ts';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { locateSsh } from './ssh-channel.ts';

/** Runs `reeve open` on the session's own machine, in this terminal. */
export async function openRemotely(name: string, session: string, environment: Environment): Promise<void> {
  const host = loadHosts(resolvePaths(environment)).find((known) => known.name === name);
  const id = unqualified(name, session);
  // The id came from that machine, and goes through its shell.
  if (!host || !/^\w+$/.test(id))
    throw new Problem('not-found', `There is no session "${session}". \`reeve ls\` lists them.`);
  const { execa } = await import('execa');
  // Without the log level, ssh leaves a line about the closed connection.
  const options = ['-t', '-o', 'RemoteCommand=none', '-o', 'LogLevel=ERROR'];
  const args = [...options, '--', host.target, `${host.command} open ${id}`];
  const { failed } = await execa(locateSsh(environment), args, {
    env: environment,
    extendEnv: false,
    stdio: 'inherit',
    reject: false,
  });
  if (failed)
    throw new Problem('failed', `Opening it on ${name} failed. \`reeve open ${session}\` shows why.`);
}
