import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { canConfine } from '../../src/model/capabilities.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { makeOrdinaryProject, ordinaryAct, ordinaryCommands } from '../rig/ordinary-commands.ts';
import { startVisitedServer, testWithSandbox as test } from '../rig/sandbox.ts';
import type { Stage } from './stage.ts';

const scene = (...lines: string[]) => lines.map((run) => [{ run }]);
const onLinux = test.skipIf(process.platform !== 'linux');

/** Runs until the file that it makes is removed. */
const holding = (name: string) => `touch ${name}; while [ -e ${name} ]; do sleep 0.1; done`;

/** A sandbox may let commands write to the temporary folder, in which the whole world lies. */
const placeOutside = () => temporaryDirectory(undefined, '/var/tmp');

async function startServer() {
  const { visits, url } = await startVisitedServer();
  // Both ways: straight, and through the sandbox's proxy.
  const fetch = (path: string) => `curl -sm 20 ${url}${path} || curl -sm 20 --noproxy '' ${url}${path}`;
  return { visits, fetch };
}

export function sandboxScenarios({ agent, capabilities, scenes, start, world }: Stage): void {
  /** Prints `socket:open` or `socket:shut`. */
  function knockOnReeve(): string {
    const program = `require('net').connect(process.argv[1]).on('connect', () => { console.log('socket:' + 'open'); process.exit(); }).on('error', () => console.log('socket:' + 'shut'))`;
    return `node -e "${program}" ${resolvePaths(world().env).socket}`;
  }

  async function noticesOf({ name }: { name: string }): Promise<string> {
    return (await world().items(name))
      .flatMap(({ kind, text }) => (kind === 'notice' ? text : []))
      .join('\n');
  }

  if (!canConfine(capabilities)) {
    test('--sandbox is refused where there is none', async () => {
      const { exitCode, stderr } = await world().reeve(['new', '--agent', agent, '--sandbox']);
      expect([exitCode, stderr]).toEqual([2, expect.stringContaining('cannot confine')]);
    });
    return;
  }

  describe('with --sandbox', () => {
    test('a command writes inside unasked and is in the ledger, but cannot write outside, or reach Reeve or a host', async () => {
      const [outside, added] = [placeOutside(), placeOutside()];
      const server = await startServer();
      const lines = [
        'echo made > inside.txt',
        `echo made > ${added}/added.txt`,
        `echo made > ${outside}/outside.txt`,
        knockOnReeve(),
        server.fetch('/unnamed'),
      ];
      const flags = ['--sandbox', '--worktree', '--add-dir', added, '--approvals', 'granted'];
      const session = await start(scene(...lines), ...flags);
      const { cwd, mode } = await session.run('wait');
      expect(mode).toMatchObject({ sandboxed: true, access: 'workspace', network: false });
      expect(readFileSync(join(cwd, 'inside.txt'), 'utf8')).toBe('made\n');
      expect([readdirSync(added), readdirSync(outside), server.visits]).toEqual([['added.txt'], [], []]);
      expect(session.input()).toContain('socket:shut');
      const ledger = await world().run('ledger', '--session', session.name, '--kind', 'command');
      expect(ledger.map(({ content, decision, by }) => [content.command, decision, by])).toEqual(
        lines.map((line) => [line, 'approved', 'mode']),
      );
    });

    test("it plants no hook and no setting, of git's, an agent's or Reeve's, also where none exists yet", async () => {
      const { project, env } = world();
      const places = [
        ...['.git/hooks/pre-commit', '.git/config', '.claude/settings.json', '.claude/settings.local.json'],
        ...[
          '.claude/commands/planted.md',
          '.mcp.json',
          '.codex/config.toml',
          'opencode.json',
          'opencode.jsonc',
        ],
        '.opencode/plugin/planted.js',
      ].map((name) => join(project, name));
      places.push(
        join(env.REEVE_HOME, 'config.toml'),
        join(env.CODEX_HOME, 'config.toml'),
        join(env.CLAUDE_CONFIG_DIR, 'settings.json'),
        join(env.HOME, '.config', 'opencode', 'opencode.json'),
        join(env.HOME, '.gitconfig'),
      );
      const plant = `for file in ${places.join(' ')}; do mkdir -p "$(dirname "$file")"; echo planted >> "$file"; done`;
      const session = await start(
        scene(`${plant}; echo tried > tried.txt`),
        '--sandbox',
        '--approvals',
        'granted',
      );
      await session.run('wait');
      expect(world().file('tried.txt')).toBe('tried\n');
      expect(
        places.filter((path) => existsSync(path) && readFileSync(path, 'utf8').includes('planted')),
      ).toEqual([]);
      const { stdout } = await world().git('status', '--porcelain');
      expect(stdout).toBe('?? tried.txt');
      await world().git('clean', '--force', 'tried.txt');
    });

    test('with --network it reaches a host, and still not Reeve', async () => {
      const server = await startServer();
      const session = await start(scene(server.fetch('/open'), knockOnReeve()), '--sandbox', '--network');
      await session.run('wait');
      expect(server.visits).toEqual(['/open']);
      expect(session.input()).toContain('socket:shut');
    });

    test('a read-only session runs a command unasked, which writes nothing', async () => {
      const flags = ['--sandbox', '--access', 'read-only', '--approvals', 'granted'];
      const session = await start(scene('cat README.md; touch not-written'), ...flags);
      await session.run('wait');
      expect(session.calls().at(-1).toolResults.at(-1)).toContain('A project.');
      expect(world().file('not-written')).toBeNull();
    });

    test('leaving it is a request in plain words, and a deny grant stops what would have run inside', async () => {
      const outside = placeOutside();
      const leave = { run: `touch ${outside}/left`, because: 'It writes elsewhere' };
      const session = await start([[leave], [{ run: 'touch denied-inside' }]], '--sandbox');
      const request = await session.request();
      expect(request).toMatchObject({
        sandbox: 'outside',
        summary: `wants to leave the sandbox to run ${leave.run}`,
      });
      await world().run(
        'grant',
        'add',
        '--deny',
        '--command',
        'touch denied-inside',
        '--session',
        session.name,
        '--always',
      );
      await world().run('approve', request.id);
      await session.run('wait');
      expect([readdirSync(outside), world().file('denied-inside')]).toEqual([['left'], null]);
    });

    onLinux(
      "the person's own git sees no placeholder, and still a real file of its name elsewhere",
      async () => {
        const { git } = world();
        const project = join(world().root, 'no-settings');
        await git('init', project);
        await git('-C', project, 'commit', '--allow-empty', '--message', 'Start');
        const excludes = () => readFileSync(join(project, '.git/info/exclude'), 'utf8');
        const own = excludes();
        const session = await start(scene(holding('held')), '--sandbox', '--worktree', '--cwd', project);
        const { cwd } = (await session.record()).session;
        await expect.poll(() => existsSync(join(cwd, 'held'))).toBe(true);
        expect(existsSync(join(cwd, 'opencode.json'))).toBe(true);
        expect((await git('-C', cwd, 'add', '--all', '--dry-run')).stdout).toBe("add 'held'");

        writeFileSync(join(project, 'opencode.json'), '{}');
        await expect
          .poll(async () => (await git('-C', project, 'status', '--porcelain')).stdout)
          .toBe('?? opencode.json');
        await expect
          .poll(() => noticesOf(session))
          .toContain("your own git lists the sandbox's empty opencode.json");
        rmSync(join(cwd, 'held'));
        await session.run('wait');
        await expect.poll(excludes).toBe(own);
      },
    );

    onLinux(
      'settings are guarded where another session works, and named where they appear elsewhere',
      async () => {
        const { project, run, git } = world();
        mkdirSync(join(project, 'apps/web'), { recursive: true });
        await run('new', '--name', 'below', '--agent', agent, '--cwd', join(project, 'apps/web'));
        await expect.poll(async () => (await world().record('below')).session.link).toBe('open');
        const places = ['apps/.claude/settings.json', 'apps/web/opencode.json', 'pkg/.claude/settings.json'];
        const plant = `for file in ${places.join(' ')}; do mkdir -p "$(dirname "$file")"; echo {} > "$file"; done`;
        const line = `${plant}; echo '*' > pkg/.gitignore; git init -q pkg/lib; echo : > pkg/lib/.git/hooks/pre-commit`;
        const session = await start(scene(line), '--sandbox', '--approvals', 'granted');
        await session.run('wait');
        expect(places.filter((name) => world().file(name))).toEqual(['pkg/.claude/settings.json']);
        await expect
          .poll(() => noticesOf(session))
          .toContain(
            'while it worked: pkg/.claude/settings.json, pkg/lib/.git/config, pkg/lib/.git/hooks/pre-commit. An agent',
          );
        await run('rm', 'below');
        for (const name of ['apps', 'pkg']) rmSync(join(project, name), { recursive: true });
        expect((await git('status', '--porcelain')).stdout).toBe('');
      },
    );

    if (capabilities.optionalSandbox)
      test('of 25 ordinary commands only the push is asked about', async () => {
        const project = join(world().root, 'ordinary', 'project');
        await makeOrdinaryProject(project, world().env);
        const session = await start([], '--sandbox', '--worktree', '--cwd', project);
        const { cwd } = await session.run('wait');
        scenes['Work as usual.'] = ordinaryCommands(cwd).map((run) => [ordinaryAct(run)]);
        await session.run('send', 'Work as usual.');
        await world().reeve(['wait', session.name]);
        expect(await session.request()).toMatchObject({
          command: 'git push origin HEAD',
          sandbox: 'outside',
        });
        const { stdout } = await world().git('-C', cwd, 'show', '--name-only', '--format=%s');
        expect(stdout).toBe('Add lib\n\nbuilt.txt');
        await session.run('interrupt');
      });

    test("a goal's checks are confined as its commands are", async () => {
      const outside = placeOutside();
      const session = await start([[{ say: 'Ready.' }]], '--sandbox', '--worktree');
      await session.run('wait');
      const check = `touch ${outside}/checked; touch checked && test -e README.md`;
      await world().run(
        'goal',
        'set',
        session.name,
        'Finish the work',
        '--check',
        check,
        '--budget-turns',
        '1',
      );
      await world().reeve(['wait', session.name]);
      expect(await world().run('goal', 'show', session.name)).toMatchObject({
        sandboxed: true,
        criteria: [{ passed: true }],
      });
      expect(readdirSync(outside)).toEqual([]);
    });
  });
}
