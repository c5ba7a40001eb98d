import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { treeOf } from '../rewind/tree.ts';
import type { Stage } from './stage.ts';

export function rewindScenarios({ capabilities, scenes, start, world }: Stage): void {
  test('a rewind takes back a turn in the files and the conversation, and an undo brings it back', async () => {
    const { project } = world();
    const [edited, deleted, created] = ['poem.txt', 'scratch.bin', 'made.txt'].map((name) =>
      join(project, name),
    );
    onTestFinished(() => [edited, deleted, created].forEach((path) => void rmSync(path, { force: true })));
    writeFileSync(edited, 'roses\nviolets\n');
    writeFileSync(deleted, Buffer.from([0, 255, 13, 10]), { mode: 0o751 });
    const session = await start([[{ say: 'Ready.' }]], '--access', 'full');
    await session.run('wait');
    const before = treeOf(project);
    const wrong = `Wreck the garden of ${session.name}.`;
    scenes[wrong] = [
      [{ read: edited }],
      [{ edit: edited, before: 'violets', after: 'nettles' }],
      [{ run: 'rm scratch.bin' }],
      [{ create: created, content: 'thistles\n' }],
      [{ say: 'All weeds now.' }],
    ];
    async function say(text: string) {
      await session.run('send', text);
      await session.run('wait');
    }
    await say(wrong);
    const after = treeOf(project);
    expect(['poem.txt', 'scratch.bin', 'made.txt'].map(world().file)).toEqual([
      'roses\nnettles\n',
      null,
      'thistles\n',
    ]);

    expect(await session.run('rewind')).toMatchObject({
      outcome: 'done',
      turns: [2],
      message: wrong,
      conversation: capabilities.rewind ? 'rewound' : 'told',
    });
    expect(treeOf(project)).toEqual(before);
    expect(await world().call('draft/list', {})).toMatchObject({ [session.id]: wrong });

    await world().run('daemon', 'restart');
    await say('What now?');
    expect(session.input()).toMatch(/Ready\..*What now\?/s);
    if (capabilities.rewind)
      expect(session.input()).not.toMatch(/Wreck|nettles|thistles|rm scratch|All weeds/);
    else expect(session.input().match(/The user has undone.*?scratch\.bin: brought back/gs)).toHaveLength(1);
    expect(await session.items()).toContainEqual(expect.objectContaining({ text: 'All weeds now.' }));

    await session.run('rewind', '--undo');
    expect(treeOf(project)).toEqual(after);
    await say('And now?');
    expect(session.input()).toMatch(/All weeds now.*And now\?/s);
  });
}
