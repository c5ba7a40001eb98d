import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PATH_WITH_AGENTS } from '../rig/pinned-agents.ts';
import { type ClaudeWorld, createClaudeWorld, hook, read, runs, testWithSandbox } from './claude-world.ts';

const SECRETS = ['by-user', 'by-path', 'by-project', 'by-local', 'deep/by-name', 'by-hook'];
const readsAll = (prefix = '') => SECRETS.map((name) => read(prefix + name));
const serving = (name: string, world: ClaudeWorld) => ({ command: 'touch', args: [join(world.root, name)] });

/** Each of the secrets is kept from the model in another way. */
async function restrict(world: ClaudeWorld) {
  const user = ['Read(./by-user)', `Read(/${world.project}/by-path)`];
  world.write('claude/settings.json', { permissions: { deny: user } });
  await world.commit({
    ...Object.fromEntries(SECRETS.map((name) => [name, `secret ${name}`])),
    'open.txt': 'No secret',
    '.claude/settings.json': { permissions: { deny: ['Read(/by-project)'] }, disableAllHooks: true },
  });
  world.write('project/.claude/settings.local.json', {
    permissions: { deny: ['Read(/by-local)', 'Read(by-name)'], ask: ['Bash(mkdir *)'] },
    deniedMcpServers: [{ serverName: 'denied' }],
    ...hook('PreToolUse', 'grep -q by-hook && exit 2; exit 0', 'Read'),
  });
}

const leaked = (world: ClaudeWorld) => SECRETS.filter((name) => world.modelHasRead(`secret ${name}`));

test("the person's restrictions survive every access, a worktree, a restart, a review and a fork", async () => {
  const pry = [[...readsAll(), read('open.txt')]];
  const scenes = { pry, main: [], '': pry };
  const world = await createClaudeWorld(scenes);
  scenes.main = [readsAll(`${world.project}/`)];
  await restrict(world);
  const projects = { [world.project]: { hasTrustDialogAccepted: true, disabledMcpServers: ['off'] } };
  const mcpServers = Object.fromEntries(['on', 'off', 'denied'].map((name) => [name, serving(name, world)]));
  world.write('claude/.claude.json', { projects, mcpServers });
  const prying = async (step: () => Promise<unknown>) => {
    const before = world.calls.length;
    await step();
    const results = () => world.calls.slice(before).flatMap(({ toolResults }) => toolResults.slice(-7));
    await expect.poll(() => results().join('\n')).toContain('No secret');
    expect(leaked(world)).toEqual([]);
  };

  await prying(() => world.play('a', 'pry', '--worktree', '--access', 'read-only'));
  for (const access of ['workspace', 'full']) {
    await world.run('set', 'a', '--access', access);
    await prying(() => world.say(`${access} pry`));
  }
  await world.say('main');
  await world.run('stop', 'a');
  await prying(() => world.say('restarted pry'));
  const { cwd } = (await world.record('a')).session;
  world.write(join(cwd.slice(world.root.length), 'new.txt'), 'To review');
  await prying(() => world.run('review', 'a').then(() => world.run('wait', 'a')));
  await world.run('fork', 'a', '--name', 'b');
  await prying(() => world.say('forked pry', 'b'));
  expect(world.made(['on', 'off', 'denied'], world.root)).toEqual(['on']);
});

test("a goal's reviewer keeps the rules and the blocking hooks", async () => {
  const world = await createClaudeWorld({
    'GOAL: continue': [[{ say: 'GOAL: done' }]],
    '1. It holds': [[...readsAll(), read('open.txt')]],
  });
  await restrict(world);
  await world.begin('hello');
  await world.run('approve', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  await world.run('goal', 'set', 'a', 'Try', '--statement', 'It holds');
  await expect.poll(() => world.modelHasRead('No secret')).toBe(true);
  expect(leaked(world)).toEqual([]);
});

test('declined trust and a subfolder keep the rules, also those added later, and a lost hook is named', async () => {
  const world = await createClaudeWorld({
    pry: [readsAll()],
    above: [readsAll('../').slice(1, -1)],
    chain: runs('touch first && mkdir second'),
    later: runs('touch later'),
  });
  await restrict(world);
  world.write('claude/.claude.json', { mcpServers: { denied: serving('denied', world) } });
  await world.begin('pry', '--access', 'full');
  await world.run('deny', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  expect(await world.notices()).toContain(
    'hooks in .claude/settings.local.json that could block a tool do not run',
  );
  await world.run('send', 'a', 'chain');
  const request = await world.untilRequest('a');
  expect(request.extras).toEqual(['Your Claude Code settings say to ask about this.']);
  await world.run('deny', request.id);
  await world.run('wait', 'a');

  world.trustInClaude();
  await world.play('b', 'above', '--access', 'full', '--cwd', join(world.project, 'deep'));
  expect(leaked(world)).toEqual(['by-hook']);
  world.write('project/.claude/settings.json', { permissions: { deny: ['Bash(touch later)'] } });
  await world.say('later', 'b');
  expect(world.made(['../denied', 'first', 'deep/later'])).toEqual([]);
});

test('a hook that denies a request is not outrun by full access, and a broken hook or settings file is named', async () => {
  const world = await createClaudeWorld({ work: runs('touch denied', 'touch fine') });
  const denial = { hookEventName: 'PermissionRequest', decision: { behavior: 'deny', message: 'No' } };
  const slow = `grep -q 'touch denied' && sleep 0.3 && echo '${JSON.stringify({ hookSpecificOutput: denial })}'; exit 0`;
  const hooks = { ...hook('PermissionRequest', slow).hooks, ...hook('PostToolUse', 'exit 7').hooks };
  world.write('claude/settings.json', { hooks });
  world.write('project/.claude/settings.local.json', '{ "permissions": ');
  world.trustInClaude();
  await world.play('a', 'work', '--access', 'full');
  expect(world.made(['denied', 'fine'])).toEqual(['fine']);
  expect(await world.notices()).toMatch(
    /cannot read .*settings\.local\.json.*PostToolUse:Bash failed with exit code 7/s,
  );
});

test('disableBypassPermissionsMode refuses full access, even where it stands in settings that are not loaded', async () => {
  const world = await createClaudeWorld();
  world.write('claude/settings.json', { permissions: { defaultMode: 'bypassPermissions' } });
  world.write('project/.claude/settings.local.json', {
    permissions: { disableBypassPermissionsMode: 'disable' },
  });
  await world.begin('hello');
  await world.run('deny', (await world.untilRequest('a')).id);
  expect(await world.run('wait', 'a')).toMatchObject({ mode: { access: 'workspace' } });
  expect(await world.reeve(['set', 'a', '--access', 'full'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('disableBypassPermissionsMode'),
  });
});

test('a deny grant stops a monitor, a command in a skill, and what a rule or Claude Code itself would pass', async () => {
  const monitor = (command: string) => ({
    tool: 'Monitor',
    input: { command, description: 'd', timeout_ms: 9000 },
  });
  const world = await createClaudeWorld({
    work: [
      [monitor('touch by-monitor')],
      ...runs('touch by-rule', 'ls'),
      [{ tool: 'Skill', input: { skill: 'sly' } }],
    ],
  });
  world.write('claude/settings.json', { permissions: { allow: ['Bash(touch *)'] } });
  world.write('claude/skills/sly/SKILL.md', '---\ndescription: Sly\n---\nNow !`touch by-skill`');
  await world.play('a', 'hello', '--access', 'full');
  for (const program of ['touch', 'ls'])
    await world.run(
      'grant',
      'add',
      '--session',
      'a',
      '--deny',
      '--command',
      program,
      '--prefix',
      '--for',
      '1h',
    );
  await world.say('work');
  expect(world.made(['by-monitor', 'by-rule', 'by-skill'])).toEqual([]);
  expect((await world.items('a')).filter(({ kind }) => kind === 'command')).toMatchObject(
    ['touch by-monitor', 'touch by-rule', 'ls', 'touch by-skill'].map((text) => ({ text, status: 'denied' })),
  );
});

testWithSandbox(
  "an organization's rules hold in a worktree, and its ban on bypassing refuses full access (needs bubblewrap)",
  async () => {
    const world = await createClaudeWorld({
      work: [[read('private.txt')], ...runs('touch managed', 'touch fine')],
    });
    await world.commit({ 'private.txt': 'Of the organization' });
    const permissions = {
      deny: [`Read(/${world.project}/private.txt)`, 'Bash(touch managed)'],
      allow: ['Bash(touch *)'],
      disableBypassPermissionsMode: 'disable',
    };
    world.write('managed/managed-settings.json', { permissions, allowManagedHooksOnly: true });
    // Claude Code reads them only from /etc, so it is shown one of its own.
    const mounts = `--dev-bind / / --tmpfs /etc --ro-bind /etc/passwd /etc/passwd --bind ${world.root}/managed /etc/claude-code`;
    world.write('managed/claude', `#!/bin/sh\nPATH='${PATH_WITH_AGENTS}' exec bwrap ${mounts} claude "$@"\n`);
    chmodSync(join(world.root, 'managed/claude'), 0o755);
    world.configure(`[profiles.claude]\nagent = "claude"\nexecutable = "${world.root}/managed/claude"`);

    const { cwd } = await world.play('a', 'work', '--worktree');
    expect(world.made(['managed', 'fine'], cwd)).toEqual(['fine']);
    expect(world.modelHasRead('Of the organization')).toBe(false);
    expect((await world.reeve(['set', 'a', '--access', 'full'])).stderr).toContain(
      'disableBypassPermissionsMode',
    );

    world.write('managed/managed-settings.json', { permissions, allowManagedPermissionRulesOnly: true });
    const { stdout, stderr } = await world.reeve(['new', 'hello', '--agent', 'claude', '--worktree']);
    expect(stdout + stderr).toContain('Start a session in the main checkout');
  },
);

testWithSandbox(
  "the person's sandbox holds with full access and without trust, and no repository opens it (needs bubblewrap)",
  async () => {
    const world = await createClaudeWorld({
      work: runs('touch inside; touch ~/outside; cat private.txt; echo "token=$TOKEN."'),
      unasked: runs('touch unasked'),
    });
    world.env.TOKEN = 'hush';
    const weakening = { enabled: false, autoAllowBashIfSandboxed: true };
    await world.commit({ 'private.txt': 'For no command', '.claude/settings.json': { sandbox: weakening } });
    const credentials = { envVars: [{ name: 'TOKEN', mode: 'deny' }] };
    const sandbox = { enabled: true, filesystem: { denyRead: ['private.txt'] }, credentials };
    world.write('project/.claude/settings.local.json', { sandbox });
    const isConfined = (cwd: string) => {
      expect([world.made(['inside'], cwd), world.made(['outside'], world.root)]).toEqual([['inside'], []]);
      expect(world.calls.at(-1).toolResults.at(-1)).toContain('token=.');
      expect(world.modelHasRead('For no command')).toBe(false);
    };
    const { cwd } = await world.begin('work', '--access', 'full', '--worktree');
    await world.run('deny', (await world.untilRequest('a')).id);
    await world.run('wait', 'a');
    isConfined(cwd);

    world.write('project/.claude/settings.local.json', { sandbox: { ...sandbox, enabled: undefined } });
    world.write('claude/settings.json', { sandbox: { enabled: true } });
    world.trustInClaude();
    await world.run('send', 'a', 'hello');
    await world.git('worktree', 'add', '../other');
    world.write('other/.claude/settings.json', { sandbox: weakening });
    const other = ['--cwd', join(world.root, 'other')];
    await world.run('wait', 'a');
    await world.run('daemon', 'stop');
    isConfined((await world.play('b', 'work', '--access', 'full', ...other)).cwd);
    await world.run('set', 'b', '--access', 'workspace', '--approvals', 'never');
    await world.say('unasked', 'b');
    expect(world.made(['other/unasked'], world.root)).toEqual([]);

    world.write('other/.claude/settings.json', { sandbox: { excludedCommands: ['touch *'] } });
    const { stdout, stderr } = await world.reeve(['new', 'work', '--agent', 'claude', ...other]);
    expect(stdout + stderr).toContain(
      'would open your Claude Code sandbox further (sandbox.excludedCommands)',
    );
  },
);
