import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { REEVE } from '../rig/places.ts';
import { createWorld } from '../rig/world.ts';

const PROBE = `
const { readdirSync } = require('node:fs');
const directory = process.argv[2];
for (const name of readdirSync(directory)) {
  const socket = require('node:net').connect(directory + '/' + name);
  socket.on('connect', () => { console.log('reached', name); socket.destroy(); });
  socket.on('error', () => console.log('blocked', name));
}`;

test.each([
  ['workspace', 'blocked'],
  ['read-only', 'blocked'],
  ['full', 'reached'],
])("with %s access, the sockets of the supervisor and of Codex's server are %s", async (access, outcome) => {
  const scenes = {};
  const world = await createWorld(scenes);
  writeFileSync(join(world.project, 'probe.cjs'), PROBE);
  scenes.probe = [[{ run: `node probe.cjs ${resolvePaths(world.env).sockets} | sort` }]];
  await world.start('a', 'probe', '--access', access);
  await world.run('wait', 'a');
  const { output } = (await world.items('a')).find(({ kind }) => kind === 'command');
  expect(output).toMatch(new RegExp(`^${outcome} codex-\\w+\\.sock\\n${outcome} supervisor\\.sock\\n$`));
});

test('an agent that can reach Reeve may look, but not act', async () => {
  const world = await createWorld({
    work: [[{ run: `node ${REEVE} ls; node ${REEVE} rename a b; node ${REEVE} daemon stop` }]],
  });
  await world.start('a', 'work', '--access', 'full');
  await world.run('wait', 'a');
  const { output } = (await world.items('a')).find(({ kind }) => kind === 'command');
  expect(output).toMatch(/ a +codex +working/);
  expect(output.match(/REEVE_AGENT is set/g)).toHaveLength(2);
});

test.runIf(process.platform === 'linux')('an agent that drops its variables still may not act', async () => {
  const reeve = `env -u REEVE_AGENT -u REEVE_PROCESS -u REEVE_SESSION node ${REEVE}`;
  const world = await createWorld({
    work: [[{ run: `${reeve} rename a b; echo "exit $?"; ${reeve} daemon stop; ${reeve} ls` }]],
  });
  await world.start('a', 'work', '--access', 'full');
  await world.run('wait', 'a');
  const { output } = (await world.items('a')).find(({ kind }) => kind === 'command');
  expect(output).toMatch(/exit 1.* a +codex +working/s);
  expect(output.match(/REEVE_AGENT is set/g)).toHaveLength(2);
});
