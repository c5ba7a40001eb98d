import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryDirectory } from '../rig/clean-up.ts';
import type { Stage } from './stage.ts';

export function directoryScenarios({ capabilities, scenes, start, world }: Stage): void {
  test('a session follows its folder to a new name, and then goes on in another repository', async () => {
    const parent = temporaryDirectory();
    const [before, after] = [join(parent, 'before'), join(parent, 'after')];
    mkdirSync(before);
    const session = await start([[{ say: 'Ready.' }]], '--access', 'full', '--cwd', before);
    await session.run('wait');
    async function goOnIn(directory: string, asking: string) {
      expect(await session.run('set', '--cwd', directory)).toMatchObject({ cwd: directory });
      scenes[asking] = [[{ run: 'pwd > where.txt' }], [{ say: 'Here.' }]];
      await session.run('send', asking);
      await session.run('wait');
      expect(readFileSync(join(directory, 'where.txt'), 'utf8')).toBe(`${directory}\n`);
      expect(world().calls.findLast(({ body }) => body.includes(asking))?.body).toMatch(
        /Ready\..*Your working directory is now/s,
      );
      expect((await session.run('turns')).at(-1).files).toEqual(['where.txt']);
    }

    renameSync(before, after);
    expect((await world().reeve(['diff', session.name])).stderr).toContain(`set ${session.name} --cwd DIR`);
    await goOnIn(after, `Where is ${session.name}?`);
    if (capabilities.rewind) expect(session.input()).toContain(`Where is ${session.name}?`);

    await goOnIn(world().project, `And where is ${session.name} now?`);
    await session.run('rewind', '--files');
    expect(world().file('where.txt')).toBeNull();
  });
}
