import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLAUDE } from '../../src/agents/claude/installation.ts';
import { CODEX } from '../../src/agents/codex/servers.ts';
import { versionReport } from '../../src/agents/installation.ts';
import { OPENCODE } from '../../src/agents/opencode/servers.ts';
import { ROOT } from '../rig/places.ts';
import { createWorld } from '../rig/world.ts';

const pinnedIn = (folder: string) =>
  JSON.parse(readFileSync(join(ROOT, 'test', folder, 'package.json'), 'utf8')).dependencies;

test('the versions that Reeve calls tested are the pinned ones', () => {
  const pinned = { ...pinnedIn('agents'), ...pinnedIn('agents/more') };
  expect(pinned).toMatchObject({
    '@openai/codex': CODEX.tested,
    '@anthropic-ai/claude-code': CLAUDE.tested,
    '@opencode/cli': OPENCODE.tested,
    'opencode-ai': OPENCODE.alsoTested,
  });
});

test('a version is held against the tested one of its own line', () => {
  const program = { ...OPENCODE, tested: '2.2.5', alsoTested: '1.19.5' };
  const newerThan = (version: string) => versionReport(program, version).newerThan;
  expect(['1.19.5', '1.100.0', '2.1.0', '2.2.10'].map(newerThan)).toEqual([
    undefined,
    '1.19.5',
    undefined,
    '2.2.5',
  ]);
});

test('doctor and a new session name the version that cannot be driven, and doctor one that is untested', async () => {
  const world = await createWorld();
  const bin = join(world.root, 'other-versions');
  mkdirSync(bin);
  const install = (name: string, version: string) =>
    writeFileSync(join(bin, name), `#!/bin/sh\ntest "$1" = --version && echo ${version}\n`, { mode: 0o755 });
  install('codex', 'codex-cli 7.0.0');
  install('claude', '1.0.3');
  install('opencode', '3.0.1');
  world.env.PATH = [bin, world.env.PATH].join(delimiter);

  const { stdout } = await world.reeve(['doctor']);
  expect(stdout).toMatch(/codex +7\.0\.0 at \S+, newer than the [\d.]+ that Reeve was tested with\./);
  expect(stdout).toContain('Claude Code 1.0.3 is too old');
  expect(stdout).toContain('OpenCode 3.0.1 is too new');

  const start = async () => (await world.reeve(['new', 'hello', '--agent', 'opencode'])).stderr;
  expect(await start()).toMatch(/OpenCode 3\.0\.1 is too new.*npm install -g @opencode\/cli@2/);
  install('opencode', '0.15.31');
  expect(await start()).toContain('OpenCode 0.15.31 is too old');
});
