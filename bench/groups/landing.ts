/** Lands sessions in a large repository. Their check does nothing, so all of the time is Reeve's. */
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { REEVE } from '../../test/rig/places.ts';
import type { Group } from '../rig/figures.ts';
import { AGEING_MS, makeLargeRepository, nameOf } from '../rig/large-repository.ts';
import { median, time } from '../rig/samples.ts';

const CHANGED = 10;

export const landing: Group = async (stage, runs) => {
  const git = await makeLargeRepository(stage.project, stage.env);

  async function landOne(number: number): Promise<number> {
    const params = { agent: 'codex', cwd: stage.project, name: `task-${number}`, worktree: true };
    const { id } = await stage.source.call('session/create', { ...params, text: 'Get ready' });
    await stage.untilDone(id);
    const worktree = stage.recordOf(id)?.session.worktree;
    if (!worktree) throw new Error('The session has no worktree.');
    for (let index = 0; index < CHANGED; index += 1)
      appendFileSync(join(worktree.path, nameOf((number * CHANGED + index) * 37)), '// Changed\n');
    appendFileSync(join(stage.project, nameOf(1)), `// Moved on ${number}\n`);
    await git('commit', '-qam', 'Move on');
    await setTimeout(AGEING_MS);
    const took = await time(() => stage.run(REEVE, 'land', id, '--check', 'true'));
    await stage.until(
      id,
      ({ session }) => session.landed?.checks.length === 1 && Boolean(session.worktree?.removed),
    );
    return took;
  }

  const first = await landOne(0);
  const warm = [];
  for (let number = 1; number <= runs; number += 1) warm.push(await landOne(number));
  return [
    {
      name: 'A landing on 50,000 files, with the tree warm, ms',
      reeve: median(warm),
      target: { atMost: 3000 },
    },
    { name: 'The first landing, which makes that tree, ms', reeve: first },
  ];
};
