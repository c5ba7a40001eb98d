import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { replaceCodex } from '../rig/fake-agent.ts';
import { MCP_SERVERS, write } from '../rig/lived-in/furniture.ts';
import { outside } from '../rig/outside.ts';
import { PINNED_AGENTS } from '../rig/pinned-agents.ts';
import { addConfig, createCodexWorld, outsideTheSandbox, rule } from './rig.ts';

const DENIED = expect.stringContaining('private.txt: Permission denied');
const denying = (more = {}) => ({
  default_permissions: 'mine',
  permissions: {
    mine: { extends: ':workspace', filesystem: { ':workspace_roots': { 'private.txt': 'deny', ...more } } },
  },
});

test("what the person's permission profile denies stays unreadable under every flag and on every route", async () => {
  const world = await createCodexWorld();
  const away = outsideTheSandbox();
  addConfig(world, denying({ vendor: 'read' }));
  write(world.project, { 'private.txt': 'The secret', 'vendor/file': '' });
  await world.commitAll();
  const probe = `cat private.txt; touch vendor/x made ${away}/x`;

  await world.open('a', '--access', 'read-only');
  expect(await world.play('a', probe)).toEqual([DENIED]);
  expect(world.file('made')).toBeNull();
  await world.run('set', 'a', '--access', 'workspace', '--network', '--add-dir', away);
  expect(await world.play('a', probe)).toEqual([DENIED]);
  expect([world.file('made'), world.file('vendor/x'), readdirSync(away)]).toEqual(['', null, ['x']]);
  expect((await world.record('a')).session.mode).toMatchObject({
    access: 'workspace',
    network: true,
    addDirs: [away],
  });

  world.scenes['findings.'] = [[{ run: 'cat private.txt' }]];
  await world.run('review', 'a');
  await world.run('wait', 'a');
  expect(world.calls.at(-1).toolResults).toEqual([DENIED]);
  await world.run('fork', 'a', '--name', 'copy');
  expect(await world.play('copy', probe)).toEqual([DENIED]);
  await world.run('stop', 'a');
  await world.run('resume', 'a');
  expect(await world.play('a', probe)).toEqual([DENIED]);
  expect(await world.check('a', `cat private.txt; touch ${away}/y`)).toEqual(DENIED);
  expect(readdirSync(away)).toEqual(['x', 'y']);
  await world.open('tree', '--worktree', '--access', 'workspace');
  expect(await world.play('tree', probe)).toEqual([DENIED]);

  const { agentSessionId } = (await world.record('copy')).session;
  await world.run('stop', 'copy');
  await outside(world, 'codex', ['exec', 'resume', agentSessionId, world.scene('cat private.txt')]);
  expect(world.calls.at(-1).toolResults.at(-1), 'Codex by itself can take the thread up').toEqual(DENIED);

  const { stderr } = await world.reeve(['new', 'hello', '--access', 'full']);
  expect(stderr).toContain('profile "mine" protects private.txt, which full access would undo');
  expect(world.calls.map(({ body }) => body).join()).not.toContain('The secret');
});

test('a permission profile that lists what may be read does so with read-only access too', async () => {
  const world = await createCodexWorld();
  const away = outsideTheSandbox();
  write(away, { 'note.txt': 'The secret' });
  const filesystem = { ':minimal': 'read', ':workspace_roots': 'write', [join(PINNED_AGENTS, '..')]: 'read' };
  addConfig(world, { default_permissions: 'mine', permissions: { mine: { filesystem } } });
  await world.open('a', '--access', 'read-only');
  const [result] = await world.play('a', `cat ${away}/note.txt 2>&1; touch made 2>&1; echo ran`);
  expect(result).toMatch(/No such file.*\n.*Read-only.*\nran/);
});

test("the ignored settings and rules of the main checkout hold in a worktree, and in a goal's checks there", async () => {
  const world = await createCodexWorld();
  write(world.project, {
    '.gitignore': '.codex\n',
    '.codex/skills/tidy/SKILL.md': 'Tidy up.',
    'private.txt': 'The secret',
    '.codex/config.toml': stringify({
      ...denying(),
      developer_instructions: 'Never force-push.',
      features: { view_image: false },
    }),
    '.codex/rules/local.rules': rule('truncate', 'forbidden') + rule('mkdir', 'prompt'),
  });
  await world.commitAll();
  await world.open('a', '--worktree');
  await world.answerTrust('a', 'approve');
  expect(await world.notices('a')).toContain("lacks the main checkout's .codex/skills");
  const { cwd } = (await world.record('a')).session;

  expect(await world.play('a', 'cat private.txt', 'echo hi && /usr/bin/truncate -s 0 made')).toEqual([
    DENIED,
    expect.stringContaining('local.rules forbids this'),
  ]);
  expect(world.calls.at(-1).body).toContain('Never force-push.');
  expect(world.calls.at(-1).body).not.toContain('"name":"view_image"');
  await world.run('send', 'a', world.scene('mkdir folder .git/inside'));
  const request = await world.untilRequest('a');
  expect(request).toMatchObject({
    command: 'mkdir folder .git/inside',
    reason: expect.stringContaining('wants this approved'),
  });
  await world.killSupervisor();
  await world.run('approve', request.id);
  await world.run('wait', 'a');
  expect(['folder', 'made', '.codex/rules'].map((name) => existsSync(join(cwd, name)))).toEqual([
    true,
    false,
    false,
  ]);
  expect(await world.check('a', 'cat private.txt')).toEqual(DENIED);
  expect((await world.reeve(['new', 'hello', '--worktree', '--access', 'full'])).stderr).toContain(
    "This repository's Codex permission profile protects private.txt",
  );
});

test("a profile and the flags add to the person's rules, tools, instructions and sandbox settings", async () => {
  const world = await createCodexWorld();
  addConfig(world, {
    developer_instructions: 'Never force-push.',
    features: { view_image: false },
    sandbox_workspace_write: { exclude_slash_tmp: true, exclude_tmpdir_env_var: true },
    mcp_servers: { ops: { ...MCP_SERVERS.working, required: true, disabled_tools: ['deploy'] } },
  });
  write(world.env.CODEX_HOME, {
    'rules/default.rules': rule('truncate', 'forbidden') + rule('mkdir', 'prompt'),
  });
  world.configure(
    '[profiles.work]\nagent = "codex"\ninstructions = "Be brief."\nforbid_tools = ["ops.other"]',
  );
  await world.open('a', '--agent', 'work', '--network');
  expect(
    await world.play('a', 'touch ../beside', { tool: 'deploy', namespace: 'mcp__ops', input: {} }),
  ).toEqual([expect.stringContaining('Read-only file system'), expect.stringContaining('unsupported call')]);
  expect(world.calls.at(-1).body).toContain('Never force-push.\\n\\nBe brief.');
  expect(world.calls.at(-1).body).not.toContain('"name":"view_image"');
  expect(await world.check('a', 'touch ../beside')).toContain('Read-only file system');

  await world.open('b', '--access', 'full', '--approvals', 'never');
  await world.play('b', 'truncate -s 0 made', 'mkdir folder');
  expect(readdirSync(world.project)).toEqual([]);
  expect(await world.ofKind('b', 'command')).toMatchObject([{ status: 'denied' }, { status: 'denied' }]);
});

test('with hooks turned off in Codex, what depends on them is refused or named', async () => {
  const world = await createCodexWorld();
  addConfig(world, { features: { hooks: false } });
  await world.run('grant', 'add', '--deny', '--command', 'git push', '--prefix', '--dir', '.', '--for', '1h');
  expect((await world.reeve(['new', 'hello', '--access', 'full'])).stderr).toContain(
    'Hooks are turned off in Codex, so your deny grants would not hold with full access',
  );
  await world.open('a');
  expect(await world.notices('a')).toContain('a deny grant stops only what Codex asks about');

  write(world.project, { '.codex/rules/team.rules': rule('touch', 'allow') + rule('truncate', 'forbidden') });
  addConfig(world, { projects: { [world.project]: { trust_level: 'trusted' } } });
  expect((await world.reeve(['new', 'hello'])).stderr).toContain('team.rules would not hold');
});

/** Codex reads requirements only from /etc, so it gets one of its own. */
const canMount = spawnSync('unshare', ['-m', 'mount', '-t', 'tmpfs', 'etc', '/etc']).status === 0;

test.skipIf(!canMount)(
  "an administrator's requirements bound the defaults, and a flag beyond them is refused",
  async () => {
    const world = await createCodexWorld();
    const file = join(world.root, 'requirements.toml');
    const inside = `mount -t tmpfs etc /etc && mkdir /etc/codex && cp ${file} /etc/codex && exec ${PINNED_AGENTS}/codex "$@"`;
    replaceCodex(world, `exec unshare -m sh -c '${inside}' sh "$@"`);
    write(world.project, { 'private.txt': 'The secret' });

    const limits = { allowed_sandbox_modes: ['read-only'], allowed_approval_policies: ['untrusted'] };
    write(world.root, { 'requirements.toml': stringify(limits) });
    await world.open('a');
    expect((await world.record('a')).session.mode).toMatchObject({
      access: 'read-only',
      approvals: 'strict',
    });
    expect((await world.reeve(['new', 'hello', '--access', 'full'])).stderr).toMatch(
      /Codex does not allow these settings \(.*requirements\.toml/,
    );
    await world.run('stop', 'a');

    const managed = {
      default_permissions: 'firm',
      allowed_permission_profiles: { firm: true, ':read-only': true },
      permissions: {
        firm: { extends: ':workspace', filesystem: { [join(world.project, 'private.txt')]: 'deny' } },
      },
    };
    write(world.root, { 'requirements.toml': stringify(managed) });
    await world.open('b', '--access', 'read-only');
    expect(await world.play('b', 'cat private.txt')).toEqual([DENIED]);
    await world.run('set', 'b', '--access', 'workspace');
    expect(await world.play('b', 'cat private.txt; touch made')).toEqual([DENIED]);
    expect(world.file('made')).toBe('');
    expect(await world.check('b', 'cat private.txt')).toEqual(DENIED);
  },
);
