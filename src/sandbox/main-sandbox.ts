/** The sandbox's own program. Its one argument is a `Job`. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describeError } from '../model/problem.ts';
import { quoted } from '../system/command-line.ts';
import { ownEnvironment } from '../system/environment.ts';
import { HELD_NODE_OPTIONS, Job } from './confinement.ts';
import { Runtime } from './runtime.ts';
import { plainScript } from './scripts.ts';
import { SandboxServer } from './server.ts';

const job = Job.parse(JSON.parse(process.argv[2] ?? ''));
const { [HELD_NODE_OPTIONS]: NODE_OPTIONS, ...environment } = ownEnvironment();
const runtime = new Runtime(job.confinement, environment);

async function serve(socket: string): Promise<void> {
  await new SandboxServer(runtime).listen(socket);
  process.once('SIGTERM', () => runtime.exit(0));
}

async function run(command: string[]): Promise<void> {
  await runtime.start(async () => false);
  const { confined, placeholders } = await runtime.wrap();
  // The whole group gets the signal, and the script has yet to sweep.
  process.on('SIGTERM', () => {});
  const args = ['-c', plainScript(confined, placeholders), 'sh', '/bin/sh', `exec ${quoted(...command)}`];
  const child = spawn('/bin/sh', args, {
    cwd: job.confinement.cwd,
    env: { ...environment, NODE_OPTIONS },
    stdio: 'inherit',
  });
  await once(child, 'exit');
  runtime.exit(child.exitCode ?? 1);
}

(job.type === 'serve' ? serve(job.socket) : run(job.command)).catch((error) => {
  const cause = describeError(error);
  // Of a session's sandbox, the supervisor tells the person.
  console.error(
    job.type === 'serve'
      ? cause
      : `The sandbox did not start (${cause}). Fix that, or set the goal with --no-sandbox.`,
  );
  runtime.exit(1);
});
