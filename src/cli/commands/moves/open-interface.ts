import type { Source } from '../../../api/source.ts';
import { hostOf } from '../../../model/host.ts';
import { Problem } from '../../../model/problem.ts';
import type { Environment } from '../../../system/environment.ts';
import { withoutProjectVariables } from '../../../system/session-variables.ts';

/** Runs the vendor's own interface on a session, in this terminal, and has Reeve pick it up afterwards. */
export async function openInterface(source: Source, session: string, own: Environment): Promise<void> {
  const host = hostOf(session);
  if (host) return (await import('../../../hosts/run-remotely.ts')).openRemotely(host, session, own);
  const { executable, args, cwd, environment } = await source.call('session/hand-over', {
    session,
    pid: process.pid,
  });
  // Loading execa would delay the dashboard's first frame.
  const { execa } = await import('execa');
  const options = {
    cwd,
    env: { ...withoutProjectVariables(own), ...environment },
    extendEnv: false,
    stdio: 'inherit',
    reject: false,
  } as const;
  // The terminal sends Ctrl+C to both processes, and it is meant for the other.
  const ignore = () => {};
  process.on('SIGINT', ignore);
  const { exitCode, signal, shortMessage } = await execa(executable, args, options);
  process.off('SIGINT', ignore);
  await source.call('session/take-back', { session });
  if (exitCode === undefined && !signal)
    throw new Problem('failed', `${executable} did not start (${shortMessage}).`);
}
