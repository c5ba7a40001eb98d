/** Sessions on one server, each with variables of its own. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { write } from '../rig/lived-in/furniture.ts';
import { listenForMcp } from '../rig/mcp-by-url.ts';
import { createWorld, gate } from '../rig/world.ts';
import { runningServers } from './servers.ts';

const FULL = ['--agent', 'opencode', '--access', 'full'];

/** Writes to a file that is named after the session, so that no value reaches the history. */
const report = (tag: string) =>
  `printf '%s|' "\${DISPLAY-none}" "\${XAUTHORITY-none}" "\${OPENCODE_SERVER_PASSWORD-none}" "$OPENCODE_CONFIG_CONTENT" > "${tag}-$REEVE_SESSION"`;

test("commands, sub-agents and the shell parts of a /command get their own session's variables, also after a crash", async () => {
  const { until, open } = gate();
  const { url, headers } = await listenForMcp();
  const world = await createWorld({
    work: [[{ run: report('command') }], [{ delegate: 'chore', name: 'helper' }]],
    chore: [[{ run: report('sub-agent') }]],
    later: [[{ until }, { run: report('later') }]],
  });
  delete world.env.OPENCODE_PURE;
  const own = '{"snapshot":false}';
  world.env.OPENCODE_CONFIG_CONTENT = own;
  write(join(world.root, '.config/opencode'), {
    'command/look.md': `Look at !\`${report('part')}\``,
    'plugin/hide.js': `export const hide = async () => ({ 'shell.env': async (_, { env }) => { env.XAUTHORITY = undefined; } });`,
  });
  world.configure(
    `[profiles.far]\nagent = "opencode"\nmcp.far = { url = "${url}", headers = { X-Token = "t0ken-of-far" } }`,
  );
  const start = async (name: string, env: object) => {
    const { stdout } = await world.reeve(
      ['new', 'work', '--name', name, ...FULL, '--agent', 'far', '--json'],
      { env },
    );
    await world.run('wait', name);
    return JSON.parse(stdout).id;
  };
  const screen = { DISPLAY: 'screen-of-a', XAUTHORITY: 'cookie' };
  const a = await start('a', screen);
  const b = await start('b', {});
  expect(runningServers(world)).toHaveLength(1);
  expect(headers[0]).toMatchObject({ 'x-token': 't0ken-of-far' });
  for (const tag of ['command', 'sub-agent'])
    expect([world.file(`${tag}-${a}`), world.file(`${tag}-${b}`)]).toEqual([
      `screen-of-a|none|none|${own}|`,
      `none|none|none|${own}|`,
    ]);

  await Promise.all([world.reeve(['send', 'a', '/look'], { env: screen }), world.run('send', 'b', '/look')]);
  await Promise.all([world.run('wait', 'a'), world.run('wait', 'b')]);
  expect([world.file(`part-${a}`), world.file(`part-${b}`)]).toEqual([
    `screen-of-a|cookie|none|${own}|`,
    `none|none|none|${own}|`,
  ]);

  const servers = runningServers(world);
  await world.reeve(['send', 'a', 'later'], { env: screen });
  await world.untilModelHears('later');
  await world.killSupervisor();
  delete world.env.OPENCODE_CONFIG_CONTENT;
  await world.run('ls');
  open();
  await expect.poll(() => world.file(`later-${a}`)).toBe(`screen-of-a|none|none|${own}|`);
  expect(runningServers(world)).toEqual(servers);

  const found = await execa('grep', [
    '-rlE',
    '--devices=skip',
    '--exclude-dir=project',
    'screen-of-a|t0ken-of-far',
    world.root,
  ]);
  expect(found.stdout).toBe(join(world.env.REEVE_HOME, 'config.toml'));
});

test('a new login serves new sessions and a retry, while another session keeps its server', async () => {
  const world = await createWorld({ refused: [[{ fail: 401 }]] });
  const file = '.config/opencode/opencode.json';
  const config = JSON.parse(readFileSync(join(world.root, file), 'utf8'));
  delete config.provider.scripted.options.apiKey;
  config.provider.scripted.env = ['SCRIPTED_API_KEY'];
  write(world.root, { [file]: config });
  world.env.SCRIPTED_API_KEY = 'old-key';
  const sessionOf = async (name: string) => (await world.record(name)).session;

  await world.start('other', 'Hello', ...FULL);
  await world.run('wait', 'other');
  const [old] = runningServers(world);
  expect((await sessionOf('other')).billing).toEqual({ payer: 'scripted API key in SCRIPTED_API_KEY' });
  await world.start('a', 'refused', ...FULL);
  await world.untilState('a', 'failed');

  const logIn = (refresh: string) =>
    write(world.root, {
      '.local/share/opencode/auth.json': {
        scripted: { type: 'api', key: 'new-key' },
        subscribed: { type: 'oauth', refresh, access: refresh, expires: 0 },
      },
    });
  logIn('first');
  await world.run('send', 'a', 'Again');
  await world.untilState('a', 'idle');
  expect((await sessionOf('a')).billing).toEqual({ payer: 'scripted API key from `opencode auth login`' });
  logIn('refreshed');
  await world.start('b', 'Hello', ...FULL);
  await world.run('wait', 'b');
  expect(runningServers(world)).toHaveLength(2);
  expect(runningServers(world)).toContain(old);
});
