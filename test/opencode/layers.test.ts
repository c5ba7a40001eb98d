import { expect, test } from 'vitest';
import { keptOffWarnings } from '../../src/agents/opencode/kept-off.ts';
import { mcpServersOff, readLayers } from '../../src/agents/opencode/layers.ts';
import { write } from '../rig/lived-in/furniture.ts';
import { createWorld } from '../rig/world.ts';

test('only a file that seems to restrict something is refused for being unreadable', async () => {
  const { project, env } = await createWorld();
  write(project, {
    '.opencode/command/broken.md': '---\ntools: {\n---\nGo.',
    '.opencode/agent/broken.md': '---\nallowed-tools: {\n---\ntools: use any',
  });
  expect((await readLayers(project, env, false)).repository).toEqual([{}, {}]);
  for (const head of ['tools: {', 'tools:\n- bash']) {
    write(project, { '.opencode/agent/broken.md': `---\n${head}\n---\n` });
    await expect(readLayers(project, env, false)).rejects.toThrow(/cannot read \S+agent\/broken\.md/);
  }
});

test('an untracked file enables an MCP server once trusted, and a tool that stays off is named', async () => {
  const world = await createWorld();
  const { root, project, env } = world;
  const off = { enabled: false };
  write(root, {
    '.config/opencode/opencode.json': { mcp: { jira: off, db: off }, tools: { 'gh*': false } },
  });
  write(project, { 'opencode.json': {} });
  await world.git('init');
  await world.git('add', '.');
  await world.git('-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Start');
  write(project, {
    'opencode.json': { mcp: { db: { enabled: true } } },
    '.opencode/opencode.json': {
      mcp: { jira: { enabled: true } },
      tools: { 'own*': false },
      agent: { build: { tools: { 'own*': true, 'gh*': true } } },
    },
  });
  const [layers, declined] = [await readLayers(project, env, true), await readLayers(project, env, false)];
  expect([mcpServersOff(layers), mcpServersOff(declined)]).toEqual([['db'], ['db', 'jira']]);
  expect(keptOffWarnings({ layers, environment: env }, {})).toEqual([
    expect.stringContaining('turns on the tool gh*, which'),
  ]);
  expect(keptOffWarnings({ layers: declined, environment: env }, {})).toEqual([]);
});
