import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Stage } from './stage.ts';

export function requestScenarios({ scenes, start, testIf, world }: Stage): void {
  test('the reason for a denial reaches the model', async () => {
    const session = await start([[{ run: 'touch denied', because: 'why' }]]);
    await world().run('deny', (await session.request()).id, '--reason', 'Use pnpm here');
    await session.run('wait');
    expect(session.input()).toContain('Use pnpm here');
    expect(await session.items()).toContainEqual(
      expect.objectContaining({ kind: 'command', status: 'denied' }),
    );
    expect(world().file('denied')).toBeNull();
  });

  testIf('questions')('a question is answered', async () => {
    const session = await start([[{ ask: 'Which format?', options: ['Markdown', 'HTML'] }]]);
    const request = await session.request();
    expect(request).toMatchObject({
      kind: 'question',
      questions: [{ text: 'Which format?', options: [{ label: 'Markdown' }, { label: 'HTML' }] }],
    });
    await world().run('answer', request.id, 'Plain text');
    await session.run('wait');
    expect(session.calls().at(-1).toolResults.at(-1)).toContain('Plain text');
  });

  test('under strict, an edit is shown with its diff; under ask, one inside the directory is just made', async () => {
    const session = await start([[{ create: 'edited.txt', content: 'one\ntwo\n' }]], '--approvals', 'strict');
    const request = await session.request();
    expect(request).toMatchObject({ kind: 'edit', diff: expect.stringContaining('+one\n+two') });
    expect(world().file('edited.txt')).toBeNull();
    await world().run('approve', request.id);
    await session.run('wait');

    scenes['Edit it.'] = [[{ edit: 'edited.txt', before: 'two', after: 'three' }]];
    expect(await session.run('set', '--approvals', 'ask')).toMatchObject({ mode: { approvals: 'ask' } });
    await session.run('send', 'Edit it.');
    await session.run('wait');
    expect(world().file('edited.txt')).toBe('one\nthree\n');
    const { items, files } = await session.run('show');
    expect(items.findLast(({ kind }) => kind === 'edit')).toMatchObject({
      status: 'done',
      files: [{ added: 1, removed: 1 }],
    });
    expect(files).toEqual([join(world().project, 'edited.txt')]);
  });

  testIf('subagents')("a sub-agent's request reaches the inbox, and its transcript can be read", async () => {
    scenes['Do the chore.'] = [[{ run: 'touch by-child', because: 'why' }], [{ say: 'Chore done.' }]];
    const session = await start([[{ delegate: 'Do the chore.', name: 'chore' }]]);
    const request = await session.request();
    expect(request).toMatchObject({ command: 'touch by-child', subagent: expect.any(String) });
    await world().run('approve', request.id);
    const { subagents } = await session.run('wait');
    expect(world().file('by-child')).toBe('');
    expect(subagents).toMatchObject([{ status: 'done' }]);
    const { items } = await session.run('show', '--subagent', subagents[0].id);
    expect(items).toContainEqual(
      expect.objectContaining({ kind: 'command', text: 'touch by-child', status: 'done' }),
    );
  });

  test('read-only really refuses a write, by edit and by command', async () => {
    const writes = [[{ create: 'by-edit', content: 'x' }], [{ run: 'touch by-command' }]];
    const session = await start(writes, '--access', 'read-only', '--approvals', 'never');
    await session.run('wait');
    // Some agents end the turn at each refusal.
    for (const text of ['Go on.', 'And on.']) {
      await session.run('send', text);
      await session.run('wait');
    }
    expect(session.calls().at(-1).toolResults).toHaveLength(2);
    expect([world().file('by-edit'), world().file('by-command')]).toEqual([null, null]);
  });

  testIf('plan')('a plan is sent back with a comment, then approved and carried out', async () => {
    const carryOut = [{ create: 'planned.txt', content: 'done' }];
    scenes['Add tests'] = [[{ propose: '1. Write the file\n2. Test it' }], carryOut];
    const session = await start([[{ propose: '1. Write the file' }], ...scenes['Add tests']], '--plan');
    const first = await session.request();
    expect(first).toMatchObject({ kind: 'plan', plan: expect.stringContaining('1. Write the file') });
    expect((await session.record()).session.mode.plan).toBe(true);
    await world().run('deny', first.id, '--reason', 'Add tests');

    const second = await session.request();
    expect(second.plan).toContain('2. Test it');
    expect(session.input()).toContain('Add tests');
    expect(world().file('planned.txt')).toBeNull();
    await world().run('approve', second.id);
    expect(await session.run('wait')).toMatchObject({ mode: { plan: false } });
    expect(world().file('planned.txt')).toBe('done\n');
  });

  test('a review is read-only, and the earlier mode returns afterwards', async () => {
    const session = await start([[{ say: 'Ready' }]], '--access', 'full');
    const { context } = await session.run('wait');
    writeFileSync(join(world().project, 'README.md'), 'A changed project.\n');
    const callsBefore = world().calls.length;
    scenes[''] = [
      [{ say: 'One finding.' }, { create: 'by-review', content: 'x' }],
      [{ say: 'One finding.' }],
    ];
    await session.run('review');
    await session.run('wait').finally(() => delete scenes['']);

    expect((await session.record()).session.context.size).toBe(context.size);
    expect(world().calls[callsBefore].body).toMatch(/A changed project|current code changes/);
    expect(world().file('by-review')).toBeNull();
    const items = await session.items();
    expect(items).toContainEqual(
      expect.objectContaining({ kind: 'message', text: 'Review the uncommitted changes' }),
    );
    expect(items).toContainEqual(
      expect.objectContaining({ kind: 'text', text: expect.stringContaining('One finding.') }),
    );
    await expect
      .poll(session.record)
      .toMatchObject({ session: { mode: { access: 'full', approvals: 'ask' } } });
  });
}
