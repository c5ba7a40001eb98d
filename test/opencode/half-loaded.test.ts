/** The real OpenCode gets into this state only if a client leaves within some tens of milliseconds, so a stand-in plays it. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { Api } from '../../src/agents/opencode/api.ts';
import { systemClock } from '../../src/system/clock.ts';

async function readProviders(running: object) {
  let isHalfLoaded = true;
  const server = createServer(({ url }, response) => {
    if (url.startsWith('/instance/dispose')) isHalfLoaded = false;
    const status = url.startsWith('/config/providers') && isHalfLoaded ? 499 : 200;
    const body = url.startsWith('/session/status') ? running : { providers: ['scripted'] };
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const address = { url: `http://127.0.0.1:${server.address().port}`, password: 'made-up' };
  const api = await Api.open(address, '/shop', systemClock);
  return api.read(z.unknown(), (client) => client.config.providers());
}

test('a directory whose loading a killed supervisor has cut off is loaded anew', async () => {
  expect(await readProviders({})).toEqual({ providers: ['scripted'] });
});

test('but not under a running turn, and the error names the cure', async () => {
  await expect(readProviders({ ses_1: { type: 'busy' } })).rejects.toThrow('Stop its sessions here');
});
