import { expect } from 'vitest';
import { createClaudeWorld, hook, testWithSandbox } from './claude-world.ts';

testWithSandbox(
  "an edit is held to the sandbox and to the person's rules, and no hook brings back the original",
  async () => {
    const world = await createClaudeWorld({
      work: Array(3).fill([{ run: 'touch proposed' }]),
      more: [[{ run: 'touch proposed' }]],
    });
    const settings = { permissions: { deny: ['Bash(rm *)'] }, sandbox: { excludedCommands: ['mkdir *'] } };
    world.write('claude/settings.json', settings);
    world.write('project/kept', '');
    const edit = async (command: string) =>
      world.run('approve', (await world.untilRequest('a')).id, '--command', command);

    await world.begin('work', '--sandbox', '--approvals', 'strict');
    await edit('touch inside ~/escaped');
    await edit('rm kept');
    await edit('mkdir ~/excluded');
    const again = await world.untilRequest('a');
    expect(again).toMatchObject({ command: 'mkdir ~/excluded', sandbox: 'outside' });
    await world.run('deny', again.id);
    await world.run('wait', 'a');
    expect(await world.notices()).toContain('your Claude Code settings deny Bash(rm *)');

    const allow = {
      hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
    };
    world.write('claude/settings.json', {
      ...settings,
      ...hook('PermissionRequest', `echo '${JSON.stringify(allow)}'`),
    });
    await world.run('stop', 'a');
    await world.run('send', 'a', 'more');
    await edit('touch hooked');
    await world.run('wait', 'a');
    expect(world.made(['proposed', 'inside', 'kept', 'hooked', '../escaped', '../excluded'])).toEqual([
      'inside',
      'kept',
      'hooked',
    ]);
  },
);
