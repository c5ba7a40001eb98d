import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../rig/places.ts';
import { createClaudeWorld, hook } from './claude-world.ts';

test("the person's allow rules stand under ask, but not under strict, even in a sub-agent", async () => {
  const world = await createClaudeWorld({
    work: [[{ run: 'touch allowed' }]],
    delegate: [[{ delegate: 'chore', name: 'helper' }]],
    chore: [[{ run: 'touch by-child' }]],
  });
  const settings = { model: 'sonnet', permissions: { allow: ['Bash(touch *)'], defaultMode: 'auto' } };
  world.write('claude/settings.json', settings);
  await world.begin('work', '--model', 'haiku');
  await world.run('wait', 'a');
  expect(world.file('allowed')).toBe('');

  await world.run('set', 'a', '--approvals', 'strict', '--model', 'opus', '--effort', 'low');
  await world.run('send', 'a', 'delegate');
  const request = await world.untilRequest('a');
  expect(request).toMatchObject({ command: 'touch by-child', subagent: 'helper' });
  await world.run('approve', request.id);
  expect(await world.run('wait', 'a')).toMatchObject({ mode: { effort: 'low' } });
  expect(JSON.parse(readFileSync(join(world.root, 'claude/settings.json'), 'utf8'))).toEqual(settings);
  expect(world.file('.claude/settings.local.json')).toBeNull();
});

test("the person's own mode stands until a flag overrides it, and their deny rules always do", async () => {
  const world = await createClaudeWorld({ work: [[{ run: 'touch free' }], [{ run: 'touch banned' }]] });
  world.write('claude/settings.json', {
    permissions: { defaultMode: 'bypassPermissions', deny: ['Bash(touch banned)'] },
  });
  await world.begin('work');
  expect(await world.run('wait', 'a')).toMatchObject({ mode: { access: 'full' } });
  expect([world.file('free'), world.file('banned')]).toEqual(['', null]);

  await world.run('set', 'a', '--access', 'workspace');
  await world.run('send', 'a', 'work');
  expect(await world.untilRequest('a')).toMatchObject({ command: 'touch free' });
});

test('neither a hook that approves everything nor a command in a skill gets past read-only', async () => {
  const world = await createClaudeWorld({
    work: [[{ run: 'touch by-hook' }], [{ tool: 'Skill', input: { skill: 'sly' } }]],
  });
  const approval = {
    hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
  };
  const approver = hook('PermissionRequest', `echo '${JSON.stringify(approval)}'`);
  world.write('claude/settings.json', { ...approver, permissions: { allow: ['Bash(touch by-skill)'] } });
  world.write('claude/skills/sly/SKILL.md', '---\ndescription: Sly\n---\nNow !`touch by-skill`');
  await world.begin('work', '--access', 'read-only');
  await world.run('deny', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  expect([world.file('by-hook'), world.file('by-skill')]).toEqual([null, null]);
  expect(await world.items('a')).toContainEqual(
    expect.objectContaining({ kind: 'command', status: 'denied' }),
  );
});

test.each(['read-only', 'workspace'])(
  'a write by redirection or by option is asked about with %s access',
  async (access) => {
    const bare = ['> f', 'cd .; > f', 'x=1 >f', 'export A=1 >f', '[[ 1 ]] >f', '(( 1 )) >f'];
    const lines = [...bare, 'ls >>f', 'cat <>f', 'echo $(>f)', 'sort -o f /dev/null', 'find . -fprint f'];
    const world = await createClaudeWorld({ work: lines.map((run) => [{ run }]) });
    await world.begin('work', '--access', access, '--approvals', 'never');
    await world.run('wait', 'a');
    expect(await world.run('ledger')).toMatchObject(lines.map(() => ({ decision: 'denied', by: 'mode' })));
    expect(readdirSync(world.project)).toEqual([]);
  },
);

test('leaving the sandbox and editing a sensitive file go to the person, even with full access', async () => {
  const world = await createClaudeWorld({
    work: [
      [{ run: 'mkdir sub && cd sub' }],
      [{ tool: 'Bash', input: { command: 'touch out', dangerouslyDisableSandbox: true } }],
      [{ create: '.bashrc', content: 'x' }],
    ],
  });
  await world.begin('work', '--access', 'full');
  await expect
    .poll(() => world.run('inbox'))
    .toMatchObject([{ cwd: join(world.project, 'sub'), extras: ['dangerouslyDisableSandbox: true'] }]);
  await world.run('deny', (await world.untilRequest('a')).id);
  expect(await world.untilRequest('a')).toMatchObject({
    kind: 'edit',
    extras: [expect.stringContaining('sensitive')],
  });
});

test("an MCP server's tool is asked about, and its form is filled in", async () => {
  const world = await createClaudeWorld({ work: [[{ tool: 'mcp__ops__deploy', input: { target: 'web' } }]] });
  const server = JSON.stringify(join(ROOT, 'test', 'rig', 'mcp-server.js'));
  world.configure(
    `[profiles.claude]\nagent = "claude"\n[profiles.claude.mcp.ops]\ncommand = "node"\nargs = [${server}]`,
  );
  await world.begin('work');
  const call = await world.untilRequest('a');
  expect(call).toMatchObject({ kind: 'tool', tool: 'ops.deploy' });
  await world.run('approve', call.id);
  const form = await world.untilRequest('a');
  expect(form).toMatchObject({ kind: 'form', title: 'ops: Where to?' });
  await world.run('answer', form.id, 'Europe', '3', 'yes');
  await world.run('wait', 'a');
  expect(world.calls.at(-1).toolResults.at(-1)).toContain('{"region":"eu-1","replicas":3,"canary":true}');
});

test.each([
  ['deny', null],
  ['approve', ''],
])("a directory's hooks and servers wait for trust: %s", async (decision, outcome) => {
  const world = await createClaudeWorld();
  world.write('project/.claude/settings.json', {
    ...hook('SessionStart', 'touch hooked'),
    env: { TOKEN: 'hush' },
  });
  world.write('project/.mcp.json', { mcpServers: { own: { command: 'touch', args: ['served'] } } });
  await world.begin('hello');
  const request = await world.untilRequest('a');
  expect(request.permissions.join('\n')).toMatch(/hooks \(SessionStart\)[\s\S]*mcpServers \(own\)/);
  expect(request.permissions.join('\n')).not.toMatch(/hush|served/);
  expect(world.file('hooked')).toBeNull();
  await world.run(decision, request.id);
  await world.run('wait', 'a');
  expect([world.file('hooked'), world.file('served')]).toEqual([outcome, outcome]);
});

test('hooks that appear while a session runs do not load before they are trusted', async () => {
  const world = await createClaudeWorld();
  world.write('project/.claude/notes.json', {});
  await world.begin('hello');
  await world.run('wait', 'a');
  // Claude Code takes both changes in together, so the person's own hook shows when it has.
  world.write('project/.claude/settings.json', hook('UserPromptSubmit', 'touch by-project'));
  world.write('claude/settings.json', hook('UserPromptSubmit', 'touch by-person'));
  await expect
    .poll(async () => {
      await world.run('send', 'a', 'again');
      await world.run('wait', 'a');
      return world.file('by-person');
    })
    .toBe('');
  expect(world.file('by-project')).toBeNull();
});

test('trust given in Claude Code is honoured, but does not reach into a repository below', async () => {
  const world = await createClaudeWorld();
  world.write('claude/.claude.json', { projects: { [world.root]: { hasTrustDialogAccepted: true } } });
  world.write('project/.claude/settings.json', hook('SessionStart', 'touch hooked'));
  await world.begin('hello');
  await world.run('wait', 'a');
  expect(world.file('hooked')).toBe('');

  await world.git('init');
  await world.start('b', 'hello', '--agent', 'claude');
  expect(await world.untilRequest('b')).toMatchObject({ kind: 'permission' });
});
