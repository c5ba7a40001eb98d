/** The entry of a small bundle for the hooks in an agent's settings. It prints the supervisor's answer, or nothing. */
import { text } from 'node:stream/consumers';
import { WAKE } from '../agents/hooks.ts';
import { callSupervisor } from '../api/hook-client.ts';
import { ownEnvironment } from '../system/environment.ts';

const [agent = '', socket = ''] = process.argv.slice(2);
const startedAt = Math.round(Date.now() - process.uptime() * 1000);
const id = `hook:${process.pid}:${startedAt}`;

void text(process.stdin)
  .then((input) => callSupervisor(socket, { agent, id, startedAt, environment: ownEnvironment(), input }))
  .then(passOn);

function passOn(output: string): void {
  if (output.startsWith(WAKE)) {
    process.stderr.write(String(JSON.parse(output.slice(WAKE.length))));
    process.exitCode = 2;
  } else {
    process.stdout.write(output);
  }
}
