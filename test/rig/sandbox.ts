import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished, test } from 'vitest';

const hasSandbox =
  spawnSync('sh', ['-c', 'bwrap --dev-bind / / true && socat -V && rg --version']).status === 0;

export const testWithSandbox = test.skipIf(!hasSandbox && !process.env.CI);

/** A host for a confined command to try. */
export async function startVisitedServer() {
  const visits: string[] = [];
  const server = createServer((request, response) => {
    visits.push(request.url);
    response.end('served');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { visits, url: `http://127.0.0.1:${server.address().port}` };
}
