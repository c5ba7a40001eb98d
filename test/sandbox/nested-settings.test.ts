import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { createClaudeWorld, runs, testWithSandbox } from '../claude/claude-world.ts';

const onLinux = testWithSandbox.skipIf(process.platform !== 'linux');

onLinux(
  'settings that a command puts in a subfolder are named, and those of a branch that you check out are not',
  async () => {
    const write = (path: string) => `mkdir -p $(dirname ${path}); echo '{"a":1}' > ${path}`;
    const world = await createClaudeWorld({
      work: runs(
        [
          'touch ready; until [ -e go ]; do sleep 0.1; done',
          ...['loose/.mcp.json', 'committed/opencode.json'].map(write),
          'git add committed; git commit -m Add',
          write('altered/.mcp.json'),
        ].join('; '),
      ),
    });
    await world.commit({});
    world.write('.gitconfig', '[user]\nname = Test\nemail = test@example.invalid');
    await world.git('switch', '-c', 'other');
    for (const path of ['known/.claude/settings.json', 'altered/.mcp.json'])
      world.write(`project/${path}`, '{}');
    await world.git('add', '-A');
    await world.git('commit', '-m', 'Settings');
    await world.git('switch', '-');
    const excludes = world.file('.git/info/exclude');

    await world.begin('work', '--sandbox');
    await expect.poll(() => world.file('ready')).toBe('');
    await world.git('switch', 'other');
    expect((await world.git('status', '--porcelain')).stdout).toBe('?? ready');
    writeFileSync(join(world.project, 'go'), '');
    await expect
      .poll(() => world.notices('a'))
      .toContain('while it worked: altered/.mcp.json, committed/opencode.json, loose/.mcp.json. An agent');
    expect((await world.git('log', '-1', '--format=%s')).stdout).toBe('Add');
    await expect.poll(async () => (await world.record('a')).session.state).toBe('idle');
    await expect.poll(() => world.file('.git/info/exclude')).toBe(excludes);
  },
);
