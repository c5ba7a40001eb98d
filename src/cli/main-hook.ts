/** The entry of a small bundle for the hooks in an agent's settings. It prints the supervisor's answer, or nothing. */
import { readFileSync } from 'node:fs';
import { callSupervisor } from '../api/hook-client.ts';
import { ownEnvironment } from '../system/environment.ts';

const [agent = '', socket = ''] = process.argv.slice(2);
const startedAt = Math.round(Date.now() - process.uptime() * 1000);
const report = {
  agent,
  id: `hook:${process.pid}:${startedAt}`,
  startedAt,
  environment: ownEnvironment(),
  input: readFileSync(0, 'utf8'),
};

void callSupervisor(socket, report).then((output) => process.stdout.write(output));
