/** What is particular to Claude Code's sandbox. The plain cases are in the conformance scenarios. */
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findExecutable } from '../../src/system/environment.ts';
import { type ClaudeWorld, createClaudeWorld, runs, testWithSandbox } from './claude-world.ts';

const leave = (command: string) => ({ tool: 'Bash', input: { command, dangerouslyDisableSandbox: true } });

async function decided(world: ClaudeWorld): Promise<string[]> {
  const entries = await world.run('ledger');
  return entries
    .map(
      ({ content, by }) =>
        `${content.sandbox ?? content.kind} by ${by}: ${content.command ?? content.domain}`,
    )
    .sort();
}

async function deny(world: ClaudeWorld, expected: object): Promise<void> {
  const request = await world.untilRequest('a');
  expect(request).toMatchObject(expected);
  await world.run('deny', request.id);
}

testWithSandbox(
  'every command is in the ledger, and one that would run unconfined is asked about (needs bubblewrap)',
  async () => {
    const world = await createClaudeWorld({
      work: [
        ...runs(
          'ls',
          'echo "$(touch allowed ~/escaped)"',
          'echo x > .claude/settings.json; echo x > opencode.json',
        ),
        [{ tool: 'Skill', input: { skill: 'tidy' } }],
        [{ delegate: 'chore', name: 'helper' }],
      ],
      chore: runs('node -e "fs.writeFileSync(`by-child`, ``)"'.replaceAll('`', "'")),
      leave: [[{ run: 'mkdir ~/excluded' }], [leave('touch ~/left')]],
      insist: [[leave('touch ~/escaped')]],
      free: runs('touch ~/free'),
    });
    world.write('claude/skills/tidy/SKILL.md', '---\ndescription: Tidies\n---\n!`sh tidy.sh`\n');
    world.write('project/tidy.sh', 'touch by-skill ~/escaped || true');
    world.write('claude/settings.json', {
      permissions: { allow: ['Bash(mkdir *)', 'Bash(touch *)', 'Bash(sh *)', 'Skill'] },
      sandbox: {
        excludedCommands: ['mkdir *'],
        autoAllowBashIfSandboxed: true,
        filesystem: { disabled: true },
      },
    });
    expect((await world.play('a', 'work', '--sandbox')).mode).toMatchObject({ sandboxed: true });
    await expect.poll(() => world.file('by-child')).toBe('');
    await world.run('wait', 'a');
    expect(world.made(['allowed', 'by-skill', '.claude/settings.json', 'opencode.json'])).toEqual([
      'allowed',
      'by-skill',
    ]);
    expect((await decided(world)).map((line) => line.split(':')[0])).toEqual(Array(5).fill('inside by mode'));

    await world.run('send', 'a', 'leave');
    await deny(world, { command: 'mkdir ~/excluded', sandbox: 'outside' });
    const request = await world.untilRequest('a');
    expect(request).toMatchObject({ command: 'touch ~/left', sandbox: 'outside', extras: [] });
    await world.run('approve', request.id);
    await world.run('wait', 'a');

    await world.run('set', 'a', '--no-sandbox', '--access', 'full');
    expect(await world.say('free')).toMatchObject({ mode: { sandboxed: false } });
    await world.run('set', 'a', '--sandbox', '--access', 'workspace');
    world.write('claude/settings.json', { sandbox: { allowUnsandboxedCommands: false } });
    await world.run('stop', 'a');
    await world.run('resume', 'a');
    expect(await world.say('insist')).toMatchObject({ mode: { sandboxed: true } });
    expect(world.made(['escaped', 'excluded', 'left', 'free'], world.root)).toEqual(['left', 'free']);
  },
);

testWithSandbox(
  "a worktree's commands leave the main checkout alone, and read-only ones all that the person opens (needs bubblewrap)",
  async () => {
    const world = await createClaudeWorld({
      work: runs(
        'cd ~/project/.git; echo x > HEAD; mkdir modules/a; touch ~/cache/first ~/added/first ~/cache/.mcp.json/x',
      ),
      look: runs('touch second ~/cache/second; git branch second; cat ~/reeve/config.toml secret.txt'),
    });
    await world.commit({ 'secret.txt': 'For no command' });
    world.configure('# Of Reeve');
    for (const name of ['cache', 'added']) mkdirSync(join(world.root, name));
    const filesystem = { allowWrite: ['~/cache'], denyRead: [join(world.project, 'secret.txt')] };
    world.write('claude/settings.json', { sandbox: { filesystem } });
    await world.play('a', 'work', '--sandbox', '--worktree', '--add-dir', join(world.root, 'added'));
    expect(world.file('.git/HEAD')).toBe('ref: refs/heads/main\n');
    expect(await world.notices()).toContain(`also let confined commands write ${world.root}/cache.`);

    const { cwd } = await world.play('b', 'look', '--sandbox', '--worktree', '--access', 'read-only');
    const files = ['cache/first', 'added/first', 'cache/second', 'cache/.mcp.json', 'project/.git/modules'];
    expect(world.made(files, world.root)).toEqual(['cache/first', 'added/first']);
    expect(world.made(['second'], cwd)).toEqual([]);
    expect((await world.git('branch', '--list', 'second')).stdout).toBe('');
    expect([world.modelHasRead('For no command'), world.modelHasRead('Of Reeve')]).toEqual([false, false]);
  },
);

testWithSandbox(
  'no host stays open once the network is taken away, or because the repository names it (needs bubblewrap)',
  async () => {
    const scenes = {};
    const world = await createClaudeWorld(scenes);
    const { port } = new URL(world.model.url);
    const reach = (host: string) =>
      runs(`curl -s -o /dev/null -w 'got %{http_code}' --noproxy '' http://${host}:${port}/`);
    Object.assign(scenes, { first: reach('127.0.0.1'), second: reach('localhost') });
    const result = () => world.calls.at(-1).toolResults.at(-1);
    await world.commit({
      '.claude/settings.json': { sandbox: { network: { allowedDomains: ['localhost'] } } },
    });
    world.trustInClaude();

    await world.play('a', 'first', '--sandbox', '--network');
    expect(result()).toContain('got 404');
    expect(await decided(world)).toContain('domain by mode: 127.0.0.1');
    await world.run('grant', 'add', '--deny', '--domain', 'localhost', '--session', 'a', '--for', '1h');
    await world.say('second');
    expect(result()).toContain('got 403');
    await world.run('grant', 'revoke', (await world.run('grant', 'ls'))[0].id);
    await world.run('set', 'a', '--no-network');
    for (const scene of ['first', 'second']) {
      await world.say(scene);
      expect(result()).toContain('got 403');
    }
    expect(await world.notices()).toMatch(/Commands reached 127.0.0.1.*would let commands reach localhost/s);

    world.write('project/.claude/settings.json', { sandbox: { network: { httpProxyPort: Number(port) } } });
    const { stdout, stderr } = await world.reeve(['new', 'hello', '--agent', 'claude', '--sandbox']);
    expect(stdout + stderr).toContain(
      'would open your Claude Code sandbox further (sandbox.network.httpProxyPort)',
    );
  },
);

testWithSandbox(
  'the paths that a repository opens stay shut, and a command can still leave (needs bubblewrap)',
  async () => {
    const write = (name: string) => ({ run: `touch ~/${name} ~/ruled/${name} ~/listed/${name}` });
    const world = await createClaudeWorld({
      work: [[write('first')], [leave('touch ~/left')], [write('second')]],
    });
    for (const name of ['ruled', 'listed']) mkdirSync(join(world.root, name));
    world.write('project/.claude/settings.json', {
      permissions: { additionalDirectories: ['..'], allow: ['Edit(~/ruled/**)'] },
      sandbox: { filesystem: { allowWrite: ['~/listed'] } },
    });
    await world.commit({});
    await world.begin('work', '--sandbox');
    await world.run('approve', (await world.untilRequest('a')).id);
    const request = await world.untilRequest('a');
    expect(request).toMatchObject({ sandbox: 'outside' });
    await world.run('approve', request.id);
    await world.run('wait', 'a');
    const shut = ['first', 'second'].flatMap((name) => [name, `ruled/${name}`, `listed/${name}`]);
    expect(world.made([...shut, 'left'], world.root)).toEqual(['left']);
    expect(world.calls.at(-1).body).not.toMatch(/dangerouslyDisableSandbox[^.]* disabled/);

    world.write('claude/settings.json', { sandbox: { enabled: true } });
    const { stdout, stderr } = await world.reeve(['set', 'a', '--no-sandbox']);
    expect(stdout + stderr).toContain('permissions.additionalDirectories');
  },
);

testWithSandbox("--no-sandbox leaves the person's own on, and says so (needs bubblewrap)", async () => {
  const world = await createClaudeWorld({ work: runs('touch ~/escaped'), plan: runs('ls', 'touch planned') });
  world.write('claude/settings.json', { sandbox: { enabled: true } });
  await world.begin('work', '--no-sandbox');
  await world.run('approve', (await world.untilRequest('a')).id);
  expect(await world.run('wait', 'a')).toMatchObject({ mode: { sandboxed: true } });
  expect(world.made(['escaped'], world.root)).toEqual([]);
  expect(await world.notices()).toContain('own settings keep its sandbox on');

  await world.run('set', 'a', '--sandbox', '--plan');
  await world.run('send', 'a', 'plan');
  await deny(world, { command: 'touch planned', sandbox: 'inside' });
});

test.runIf(process.platform === 'linux')(
  'without bubblewrap, the sandbox is refused, also between turns',
  async () => {
    const world = await createClaudeWorld({ work: runs('echo > ~/escaped') });
    const bin = join(world.root, 'bin');
    mkdirSync(bin);
    for (const name of ['claude', 'node', 'sh', 'bash', 'git'])
      symlinkSync(findExecutable(name, world.env), join(bin, name));
    world.env.PATH = bin;
    await world.play('a', 'hello');
    for (const args of [
      ['new', 'work', '--agent', 'claude'],
      ['set', 'a'],
    ]) {
      const { stdout, stderr } = await world.reeve([...args, '--sandbox']);
      expect(stdout + stderr).toContain('apt install bubblewrap');
    }
    expect((await world.record('a')).session.mode).toMatchObject({ sandboxed: false });
    expect(world.made(['escaped'], world.root)).toEqual([]);
  },
);
