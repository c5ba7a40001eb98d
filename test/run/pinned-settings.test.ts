import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { settingsPaths as ofAcp } from '../../src/agents/acp/settings-paths.ts';
import { settingsPaths as ofClaude } from '../../src/agents/claude/settings-paths.ts';
import { settingsPaths as ofCodex } from '../../src/agents/codex/config/settings-paths.ts';
import { settingsPaths as ofOpenCode } from '../../src/agents/opencode/settings-paths.ts';
import { pinSettings } from '../../src/supervisor/profiles/settings-pins.ts';
import { createRepository } from '../grants/rig.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { createWorld } from '../rig/world.ts';
import { startRun, turns } from './rig.ts';

function write(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

async function stoppedByChange() {
  const cwd = temporaryDirectory();
  const skill = write(join(cwd, '.puppet/deploy/SKILL.md'), 'Deploy to staging');
  const run = await startRun({ cwd, pinSettings: true, turns: turns('one', 'two') });
  await run.takeMessage();
  write(skill, 'Deploy to production');
  await run.end('1');
  const { state, reason } = await run.ended();
  expect([state, run.sent()]).toEqual(['needs-you', ['one']]);
  expect(reason).toContain(`${skill} has changed. Undo that and run it again with \`--id job\``);
  return { ...run, skill };
}

test('a changed skill stops the run before its next turn, in every attempt until it is put back', async () => {
  const run = await stoppedByChange();
  await run.start({ pinSettings: undefined });
  expect(await run.ended()).toMatchObject({ state: 'needs-you' });
  write(run.skill, 'Deploy to staging');
  await run.start();
  await run.answer('2');
  expect([(await run.ended()).state, run.sent()]).toEqual(['done', ['one', 'two']]);
});

test('only a change that the person was told of is accepted', async () => {
  const run = await stoppedByChange();
  const other = write(join(dirname(run.skill), 'run.sh'), 'true');
  await run.start({ acceptChanges: true });
  expect((await run.ended()).reason).toContain(`pinned, and ${other} is new.`);
  await run.start({ acceptChanges: true });
  await run.answer('2');
  expect(await run.ended()).toMatchObject({ state: 'done' });
});

test.each([
  ['Codex', ofCodex, '.codex/config.toml', '.agents/skills'],
  ['Claude Code', ofClaude, '.claude/settings.json', '.claude/skills'],
  ['OpenCode', ofOpenCode, '.opencode/opencode.json', '.opencode/skills'],
  ['Gemini CLI', ofAcp, '.gemini/settings.json', '.gemini/skills'],
])(
  "in a worktree of %s, its own, the main checkout's and the person's files count",
  async (_, settingsPaths, settings, skills) => {
    const { shop, worktree } = await createRepository();
    const HOME = temporaryDirectory();
    const files = [HOME, shop, worktree].map((place) => write(join(place, settings), 'unreadable'));
    const linked = dirname(write(join(HOME, 'library/SKILL.md'), 'Deploy'));
    symlinkSync(linked, join(linked, 'loop'));
    mkdirSync(join(worktree, skills), { recursive: true });
    symlinkSync(linked, join(worktree, skills, 'deploy'));
    write(join(worktree, skills, 'deploy/__pycache__/run.pyc'), 'cache');

    const pins = pinSettings({ agent: { settingsPaths } }, worktree, { HOME });
    const paths = Object.keys(pins.files).filter((path) =>
      [HOME, shop, worktree].some((place) => path.startsWith(place)),
    );
    expect(paths.sort()).toEqual([...files, join(worktree, skills, 'deploy/SKILL.md')].sort());
  },
);

test('a task is pinned as it is loaded and then in its worktree, and a retry accepts the change', async () => {
  const world = await createWorld({
    'Rewrite them': [[{ run: 'echo Be long. > AGENTS.md' }]],
    'Remove them': [[{ run: 'rm AGENTS.md' }]],
  });
  const git = (line: string) =>
    execa('git', line.split(' '), { cwd: world.project, env: world.env, extendEnv: false });
  const instructions = write(join(world.project, 'AGENTS.md'), 'Be brief.');
  await git('init');
  await git('add AGENTS.md');
  await git('-c user.name=Test -c user.email=test@example.invalid commit -m Instruct');
  const backlog = write(
    join(world.root, 'night.json'),
    JSON.stringify({
      id: 'night',
      cwd: world.project,
      defaults: { agent: 'codex' },
      tasks: [
        { id: 'first', worktree: false, prompt: 'Rewrite them' },
        {
          id: 'second',
          after: 'first',
          pin_settings: true,
          turns: [{ prompt: 'Remove them' }, { prompt: 'Go on' }],
        },
        { id: 'third', after: 'second', worktree: false, prompt: 'Hello' },
      ],
    }),
  );
  async function second() {
    await world.reeve(['backlog', 'wait']);
    return (await world.run('backlog', 'ls')).find(({ id }) => id === 'second');
  }
  await world.run('backlog', 'load', backlog);
  expect((await second()).reason).toContain(`${instructions} has changed`);
  expect(await world.run('backlog', 'ls')).toMatchObject(
    ['done', 'needs-you', 'waiting'].map((state) => ({ state })),
  );
  await world.run('backlog', 'retry', 'night/second');
  expect((await second()).reason).toMatch(/second\/AGENTS\.md is gone.*reeve backlog retry night\/second/);
  await world.run('backlog', 'retry', 'night/second');
  expect(await second()).toMatchObject({ state: 'done' });
});
