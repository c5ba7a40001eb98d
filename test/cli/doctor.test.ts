import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { resolvePaths } from '../../src/config/paths.ts';
import { checkGit } from '../../src/git/version.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { LOADED_MARK } from '../rig/lived-in/furniture.ts';
import { createLivedInWorld } from '../rig/lived-in/lived-in.ts';

test('doctor says who is billed, and tries each MCP server of the agents and profiles', async () => {
  const server = createServer(({ headers }, response) =>
    response.writeHead(headers.authorization === 'Bearer good' ? 200 : 401).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/mcp?key=secret`;
  const world = await createLivedInWorld();
  const mcp = {
    crashing: { command: process.execPath, args: ['-e', 'throw new Error("GITHUB_TOKEN is required")'] },
    relative: { command: '/bin/sh', args: ['README.md'] },
    absent: { command: 'no-such-program' },
    remote: { url, headers: { Authorization: 'Bearer good' } },
    refusing: { url, headers: { Authorization: 'Bearer secret' } },
  };
  world.configure(stringify({ profiles: { work: { agent: 'claude', mcp } } }));

  const { stdout } = await world.reeve(['doctor']);
  for (const agent of ['codex', 'claude', 'opencode'])
    expect(stdout).toMatch(new RegExp(`✓ ${agent} .*Ready, billed to \\w`));
  expect(stdout).toMatch(/✓ git +\d+\.\d+/);
  expect(stdout).toMatch(/✓ mcp working .*codex, claude, opencode/);
  expect(stdout).toMatch(/✗ mcp broken .*exit code 1, and said: No token was given.*codex, claude, opencode/);
  expect(stdout).toMatch(/✗ mcp absent .*`no-such-program` cannot be run.*work/);
  expect(stdout).toMatch(/✗ mcp crashing .*said: Error: GITHUB_TOKEN is required/);
  expect(stdout).toMatch(/✓ mcp relative +Not tried/);
  expect(stdout).toMatch(/✓ mcp remote/);
  expect(stdout).toMatch(/✗ mcp refusing .*status 401/);
  expect(stdout).not.toMatch(/secret|made-up/);
  expect(world.file(LOADED_MARK)).toBeNull();
  expect(readdirSync(resolvePaths(world.env).logs).join()).not.toContain('mcp');
});

test('a git that is missing or too old is named, with the cure', async () => {
  const PATH = join(temporaryDirectory(), 'bin');
  mkdirSync(PATH);
  await expect(checkGit({ PATH })).rejects.toThrow('not on the PATH');
  writeFileSync(join(PATH, 'git'), '#!/bin/sh\necho git version 2.34.1\n', { mode: 0o755 });
  await expect(checkGit({ PATH })).rejects.toThrow(/2\.34\.1 is too old.*2\.38/);
});
