import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { logoutRisk, serviceFor } from '../../src/config/service.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { createWorld } from '../rig/world.ts';

test('daemon install writes a unit without tokens, whose command runs the supervisor until SIGTERM', async () => {
  const world = await createWorld();
  const { path, commands } = await world.run('daemon', 'install');
  expect(path).toBe(join(world.root, '.config/systemd/user/reeve.service'));
  expect(commands).toContain('loginctl enable-linger');
  const unit = readFileSync(path, 'utf8');
  expect(unit).toContain(`Environment="REEVE_HOME=${world.env.REEVE_HOME}"`);
  expect(unit).not.toContain('made-up');

  const [program, ...args] = /^ExecStart=(.*)/m
    .exec(unit)[1]
    .match(/"[^"]*"/g)
    .map((word) => JSON.parse(word));
  const service = execa(program, args, { env: world.env, extendEnv: false });
  await expect.poll(() => world.run('daemon', 'status')).toMatchObject({ pid: service.pid });
  service.kill('SIGTERM');
  expect((await service).exitCode).toBe(0);
});

test('odd paths are quoted for systemd and for launchd', () => {
  const environment = { HOME: '/h', PATH: '/a "b"/100%:/<c>&' };
  const content = (platform) =>
    serviceFor(platform, ['/my node/$x', 'run'], resolvePaths(environment), environment).content;
  expect(content('linux')).toContain(
    'ExecStart="/my node/$$x" "run"\nEnvironment="PATH=/a \\"b\\"/100%%:/<c>&"',
  );
  expect(content('darwin')).toContain('<key>PATH</key><string>/a "b"/100%:/&#60;c&#62;&#38;</string>');
});

test("on macOS the supervisor runs in the desktop's session, which can read the keychain", () => {
  const environment = { HOME: '/h' };
  const { content, commands, note } = serviceFor('darwin', ['node'], resolvePaths(environment), environment);
  expect(content).toContain('<key>LimitLoadToSessionType</key><string>Aqua</string>');
  expect(commands).toContain('launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/reeve.plist');
  expect(note).toMatch(/only SSH.*claude setup-token/s);
});

const IN_SESSION = { 'proc/7/cgroup': '0::/user.slice/user-1000.slice/session-3.scope\n' };
const IN_SERVICE = {
  'proc/7/cgroup': '0::/user.slice/user-1000.slice/user@1000.service/app.slice/reeve.service\n',
};
const KILLS = { 'etc/systemd/logind.conf': '[Login]\nKillUserProcesses=yes\nKillExcludeUsers=\n' };

test.each([
  [{}, null],
  [{ ...IN_SESSION, 'etc/systemd/logind.conf': '#KillUserProcesses=yes' }, null],
  [{ ...IN_SESSION, ...KILLS }, 'reeve daemon install'],
  [{ ...IN_SESSION, ...KILLS, 'etc/systemd/logind.conf.d/keep.conf': 'KillUserProcesses=no' }, null],
  [IN_SERVICE, 'loginctl enable-linger'],
  [{ ...IN_SERVICE, [`var/lib/systemd/linger/${userInfo().username}`]: '' }, null],
])('the warning about logout follows the machine: %#', (files, advice) => {
  const root = temporaryDirectory();
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), content);
  }
  expect(logoutRisk(7, root)).toEqual(advice && expect.stringContaining(advice));
});
