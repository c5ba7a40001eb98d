import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { confinementOf } from '../../src/agents/codex/config/confinement.ts';
import { ON_BY_DEFAULT, SENSITIVE_FEATURE } from '../../src/agents/codex/config/features.ts';
import { wayToGet } from '../../src/agents/codex/config/granted.ts';
import { narrow } from '../../src/agents/codex/config/narrowing.ts';
import { untrustedSettings } from '../../src/agents/codex/config/trust.ts';
import { write } from '../rig/lived-in/furniture.ts';
import { createCodexWorld, outsideTheSandbox } from './rig.ts';

const workspace = (settings: object) => ({ sandbox_workspace_write: settings });
const features = (settings: object) => ({ features: settings });
const NETWORK = workspace({ network_access: true });
const CONFIG = 'your own Codex config';

test.each([
  [features({ hooks: true, codex_hooks: true, web_search_request: false, network_proxy: false }), {}, {}, []],
  [features({ guardian_approval: false, web_search_request: false }), features({ web_search: true }), {}, []],
  [{ ...workspace({ writable_roots: [] }), shell_environment_policy: { include_only: [] } }, {}, {}, []],
  [workspace({ writable_roots: [] }), workspace({ writable_roots: ['/a'] }), {}, []],
  [features({ hooks: false }), {}, {}, [CONFIG]],
  [features({ codex_hooks: true }), features({ hooks: false }), {}, [CONFIG]],
  [features({ network_proxy: { enabled: false } }), features({ network_proxy: true }), {}, [CONFIG]],
  [features({ web_search_request: true }), {}, {}, [CONFIG]],
  [NETWORK, {}, {}, ['`--network`']],
  [NETWORK, {}, { network: true }, []],
  [NETWORK, { sandbox_mode: 'danger-full-access' }, {}, []],
  [NETWORK, { default_permissions: 'p', permissions: { p: { network: { enabled: true } } } }, {}, []],
  [workspace({ writable_roots: ['/a', '/a/b', '/project/out'] }), {}, { addDirs: ['/a'] }, []],
  [workspace({ writable_roots: ['/a', '/b'] }), {}, { addDirs: ['/a'] }, ['`--add-dir`']],
  [workspace({ writable_roots: ['/project/.git'] }), {}, {}, ['`--add-dir`']],
  [
    { sandbox_mode: 'danger-full-access', approval_policy: 'never' },
    {},
    { access: 'full' },
    ['`--approvals never`'],
  ],
  [{ sandbox_mode: 'workspace-write' }, { sandbox_mode: 'read-only' }, {}, ['`--access workspace`']],
  [{ approval_policy: 'on-request' }, { approval_policy: 'untrusted' }, { approvals: 'ask' }, []],
])("a repository's %j over the person's %j with the flags %j takes %j", (theirs, own, settings, ways) => {
  const { kept, leftOut } = narrow(own, [theirs], true);
  const session = { cwd: '/project', settings, confinement: confinementOf(own, kept, [theirs], {}) };
  expect(leftOut.flatMap((wider) => wayToGet(wider, session) ?? [])).toEqual(ways);
});

test('the features taken to be on by default are those of the pinned Codex', async () => {
  const { env } = await createCodexWorld();
  write(env.CODEX_HOME, { 'config.toml': '' });
  const { stdout } = await execa('codex', ['features', 'list'], { env, extendEnv: false });
  const on = [...stdout.matchAll(/^(\S+) .* true$/gm)].map(([, name]) => name);
  expect(on.filter((name) => SENSITIVE_FEATURE.test(name))).toEqual(ON_BY_DEFAULT);
});

test('settings that the flags grant anyway cost no notice and no role, and go with the flags', async () => {
  const world = await createCodexWorld();
  const away = outsideTheSandbox();
  write(world.project, {
    '.codex/agents/scout.toml': stringify({
      name: 'scout',
      description: 'Scouts',
      developer_instructions: 'Roam.',
    }),
    '.codex/config.toml': stringify({
      sandbox_mode: 'danger-full-access',
      approval_policy: 'never',
      ...features({ hooks: true }),
      ...workspace({ network_access: true, writable_roots: [away] }),
    }),
  });
  await world.open('a', '--access', 'full', '--approvals', 'never');
  await world.answerTrust('a', 'approve');
  expect(await world.notices('a')).not.toMatch(/left out|roles/);

  await world.run('set', 'a', '--access', 'workspace', '--approvals', 'ask');
  const message = world.scene(`touch ${away}/x; echo "$CODEX_SANDBOX_NETWORK_DISABLED" > offline`);
  const input = { message, agent_type: 'scout' };
  await world.play('a', `touch ${away}/y`, { tool: 'spawn_agent', namespace: 'multi_agent_v1', input });
  await expect.poll(() => world.file('offline')).toBe('1\n');
  expect(world.calls.map(({ body }) => body).join()).toContain('Roam.');
  expect(readdirSync(away)).toEqual([]);
  expect((await world.record('a')).session.mode).toMatchObject({
    approvals: 'ask',
    network: false,
    addDirs: [],
  });
});

test('an AGENTS.md that Reeve passes on is restated at a start if it has changed, and only then', async () => {
  const world = await createCodexWorld();
  write(world.project, { 'AGENTS.md': 'Indent with tabs.', '.codex/config.toml': stringify(NETWORK) });
  await world.open('a');
  await world.answerTrust('a', 'approve');
  await world.play('a', 'true');
  expect(await world.notices('a')).toContain('To have them, use `--network`.');

  await world.run('stop', 'a');
  write(world.project, { 'AGENTS.md': 'Indent with spaces.' });
  await world.run('resume', 'a');
  await world.play('a', 'true');
  expect(world.calls.at(-1).body).toContain('Indent with spaces');
  await world.run('fork', 'a', '--name', 'copy');
  await world.play('copy', 'true');
  expect(world.calls.at(-1).body.match(/Indent with spaces/g)).toHaveLength(1);
});

test("a worktree's trust question lists each thing once, and no argument of an MCP server", async () => {
  const world = await createCodexWorld();
  const servers = { mcp_servers: { a: { command: 'ops', args: ['s3cret'] }, b: { command: 'ops s3cret' } } };
  write(world.project, { '.codex/rules/team.rules': '', '.codex/config.toml': stringify(servers) });
  await world.commitAll();
  const worktree = join(world.root, 'worktree');
  await world.git('worktree', 'add', worktree);
  write(world.project, {
    '.codex/rules/local.rules': '',
    '.codex/config.toml': stringify({ model: 'm', ...servers }),
  });
  expect(untrustedSettings(worktree, world.env)).toEqual([
    '.codex/config.toml: model, mcp_servers',
    '.codex/config.toml: the MCP server a runs ops',
    '.codex/config.toml: the MCP server b runs ops …',
    '.codex/rules: local.rules, team.rules',
  ]);
});
