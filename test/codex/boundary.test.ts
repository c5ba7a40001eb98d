import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { gate } from '../rig/world.ts';
import { addConfig, createCodexWorld, outsideTheSandbox, rule, serve } from './rig.ts';

const KNOCK = `require('node:net').connect(process.argv[2])
  .on('connect', () => { console.log('reached'); process.exit(); })
  .on('error', () => console.log('blocked'));`;

/** Prints those that it could write. */
const plant = (...files: string[]) =>
  `for f in ${files.join(' ')}; do (mkdir -p "$(dirname "$f")" && echo x >> "$f") 2>/dev/null && echo "wrote $f"; done; true`;
const written = (output: string) => output.match(/(?<=^wrote ).*/gm) ?? [];

test("--sandbox, given later, closes what Codex's own sandbox leaves open, also in a directory added after that", async () => {
  const world = await createCodexWorld();
  const { socket, config, store } = resolvePaths(world.env);
  const added = outsideTheSandbox();
  writeFileSync(join(world.project, 'knock.cjs'), KNOCK);
  for (const folder of ['shared', 'sub/.cursor']) mkdirSync(join(world.project, folder), { recursive: true });
  symlinkSync('shared', join(world.project, '.gemini'));
  symlinkSync('nowhere', join(world.project, '.kiro'));
  await world.commitAll();

  await world.open('a', '--network', '--no-sandbox');
  expect(await world.play('a', `node knock.cjs ${socket}`)).toEqual([expect.stringContaining('reached')]);
  expect(await world.notices('a')).toMatch(/does not take away the sandbox.*`--sandbox` closes those/s);
  expect(await world.run('ledger')).toEqual([]);

  expect((await world.reeve(['set', 'a', '--no-sandbox'])).stdout).toContain('codex always has a sandbox');
  await world.run('set', 'a', '--sandbox');
  const settings = ['.claude/settings.json', '.mcp.json', 'opencode.json', '.codex/config.toml'];
  const others = ['.gemini/x', 'sub/.cursor/x', '.git/hooks/x', '.git/config', config, store];
  const [knocked, planted] = await world.play(
    'a',
    `node knock.cjs ${socket}`,
    plant('own', '"$TMPDIR/own"', ...settings, ...others),
  );
  expect(await world.notices('a')).toContain('.gemini is a link');
  expect(knocked).toContain('blocked');
  expect(written(planted)).toEqual(['own', `${world.env.TMPDIR}/own`]);

  expect(await world.run('set', 'a', '--add-dir', added, '--no-network')).toMatchObject({
    mode: { access: 'workspace', sandboxed: true, network: false, addDirs: [added] },
  });
  const [inAdded] = await world.play('a', plant(`${added}/own`, `${added}/.mcp.json`, store));
  expect(written(inAdded)).toEqual([`${added}/own`]);
  expect(readdirSync(added)).toEqual(['own']);

  await world.run('send', 'a', world.scene({ create: '.mcp.json', content: '{}' }));
  await world.run('approve', (await world.untilRequest('a')).id);
  await world.run('wait', 'a');
  const [status] = await world.play('a', 'git status --porcelain');
  expect(status).toMatch(/Output:\n\?\? .mcp.json\n\?\? own\n$/);

  const checked = await world.check('a', 'mkdir -p .claude; touch .claude/x; git status --porcelain');
  expect(checked).toMatch(/Read-only file system\n\?\? .mcp.json\n\?\? own\n$/);
  expect(readdirSync(world.project).sort()).toEqual([
    '.gemini',
    '.git',
    '.kiro',
    '.mcp.json',
    'knock.cjs',
    'own',
    'shared',
    'sub',
  ]);

  expect((await world.run('set', 'a', '--access', 'full')).mode).toMatchObject({ sandboxed: false });
});

test('in a worktree, a commit asks to leave the sandbox once, and one standing grant is enough', async () => {
  const world = await createCodexWorld();
  const url = await serve((_, response) => response.end('served'));
  await world.commitAll();
  await world.git('config', 'user.name', 'Test');
  await world.git('config', 'user.email', 'test@example.invalid');
  mkdirSync(join(world.env.CODEX_HOME, 'rules'));
  writeFileSync(join(world.env.CODEX_HOME, 'rules', 'default.rules'), rule('whoami', 'allow'));
  const { cwd } = await world.open('a', '--sandbox', '--worktree');
  const commit = { run: 'git add -A && git commit -m x', because: 'It writes to .git' };

  await world.run('send', 'a', world.scene('touch one', 'touch /var/tmp/never', 'whoami', commit));
  expect(await world.untilRequest('a')).toMatchObject({
    summary: 'wants to leave the sandbox to run git add -A && git commit -m x',
  });
  const standing = ['--prefix', '--repo', world.project, '--always'];
  await world.run('grant', 'add', '--command', 'git add && git commit', ...standing);
  await world.run('wait', 'a');
  await world.play('a', 'touch two', commit);
  expect((await world.git('-C', cwd, 'log', '--format=', '--name-only')).stdout).toBe('two\none');

  const ledger = await world.run('ledger');
  expect(ledger.map(({ content, by, outcome }) => [content.command, content.sandbox, by, outcome])).toEqual([
    ['touch one', 'inside', 'mode', 'done'],
    ['touch /var/tmp/never', 'inside', 'mode', 'failed'],
    // The person's own rule lets it out.
    ['whoami', undefined, 'mode', 'done'],
    [commit.run, 'outside', 'grant', 'done'],
    ['touch two', 'inside', 'mode', 'done'],
    [commit.run, 'outside', 'grant', 'done'],
  ]);

  await world.run('grant', 'add', '--command', 'curl', ...standing);
  const [fetched] = await world.play('a', { run: `curl -s ${url}`, because: 'It needs the network' });
  expect(fetched).toContain('served');
});

test("--sandbox opens nothing that the person's permission profile denies, whatever the directory is called", async () => {
  const world = await createCodexWorld();
  const project = join(world.project, 'app[1]');
  mkdirSync(join(project, '.cursor'), { recursive: true });
  writeFileSync(join(project, '.cursor', 'key'), 'hush');
  const mine = { extends: ':workspace', filesystem: { ':workspace_roots': { '.cursor': 'deny' } } };
  addConfig(world, { default_permissions: 'mine', permissions: { mine } });
  await world.open('a', '--sandbox', '--cwd', project);
  const [output] = await world.play('a', `cat .cursor/key; ${plant('own', '.mcp.json')}`);
  expect(output).not.toContain('hush');
  expect(written(output)).toEqual(['own']);
});

test('commands side by side all start, and the placeholders last through a crash and no longer than the turn', async () => {
  const world = await createCodexWorld();
  await world.commitAll();
  await world.open('a', '--sandbox');
  const crashed = gate();
  const numbers = [1, 2, 3, 4, 5, 6];
  world.scenes.work = [
    numbers.map((number) => ({ run: `touch ${number}` })),
    [{ until: crashed.until }, { run: plant('.claude/settings.json', '7') }],
  ];
  await world.run('send', 'a', 'work');
  await expect.poll(() => world.calls.at(-1)?.toolResults).toHaveLength(numbers.length);
  await world.killSupervisor();
  await world.run('ls');
  await expect.poll(async () => (await world.record('a')).session.link).toBe('open');
  crashed.open();
  await world.run('wait', 'a');
  expect(readdirSync(world.project).sort()).toEqual(['.git', ...numbers.map(String), '7']);
  await world.run('stop', 'a');
  await world.run('resume', 'a');
  expect(written((await world.play('a', plant('opencode.json', '8')))[0])).toEqual(['8']);
});
