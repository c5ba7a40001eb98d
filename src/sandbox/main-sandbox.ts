/** The sandbox's own program. Its one argument is a `Job`. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describeError } from '../model/problem.ts';
import { ownEnvironment } from '../system/environment.ts';
import { HELD_NODE_OPTIONS, Job } from './confinement.ts';
import { quoted } from './quoted.ts';
import { Runtime } from './runtime.ts';
import { plainScript } from './scripts.ts';
import { SandboxServer } from './server.ts';

async function main(job: Job): Promise<void> {
  const { [HELD_NODE_OPTIONS]: NODE_OPTIONS, ...environment } = ownEnvironment();
  const runtime = new Runtime(job.confinement, environment);
  if (job.type === 'serve') {
    process.once('SIGTERM', () => process.exit());
    return new SandboxServer(runtime).listen(job.socket);
  }
  // The whole group gets the signal, and the script has yet to sweep.
  process.on('SIGTERM', () => {});
  await runtime.start(async () => false);
  const { confined, placeholders } = await runtime.wrap();
  const line = `exec ${quoted(...job.command)}`;
  const child = spawn('/bin/sh', ['-c', plainScript(confined, placeholders), 'sh', '/bin/sh', line], {
    cwd: job.confinement.cwd,
    env: { ...environment, NODE_OPTIONS },
    stdio: 'inherit',
  });
  await once(child, 'exit');
  process.exit(child.exitCode ?? 1);
}

main(Job.parse(JSON.parse(process.argv[2] ?? ''))).catch((error) => {
  console.error(describeError(error));
  process.exit(1);
});
