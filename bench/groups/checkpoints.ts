/** Takes checkpoints of a large repository in which each turn changes ten files. */
import { appendFileSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Checkpoints } from '../../src/checkpoints/checkpoints.ts';
import type { Group } from '../rig/figures.ts';
import { FILES, makeLargeRepository, nameOf } from '../rig/large-repository.ts';
import { median, time } from '../rig/samples.ts';

const CHANGED = 10;
const TURNS = 100;

export const checkpoints: Group = async (stage) => {
  const root = mkdtempSync(join(tmpdir(), 'reeve-bench-'));
  stage.onClose(() => rm(root, { recursive: true, force: true }));
  const directory = join(root, 'project');
  const git = await makeLargeRepository(directory, stage.env);

  const kept = new Checkpoints(join(root, 'checkpoints'), stage.env);
  const take = () => kept.take({ session: 'bench', directory });
  const first = await time(take);
  const roomOfFirst = await kept.size();
  const turns = [];
  for (let turn = 0; turn < TURNS; turn += 1) {
    const unchanged = await time(take);
    const names = Array.from({ length: CHANGED }, (_, index) =>
      nameOf(((turn * CHANGED + index) * 37) % FILES),
    );
    for (const name of names) appendFileSync(join(directory, name), `// Turn ${turn}\n`);
    const status = await time(() => git('--no-optional-locks', 'status', '--porcelain'));
    turns.push({ unchanged, status, changed: await time(take) });
    // So that `git status` too finds only ten changed the next time.
    await git('update-index', '--', ...names);
  }
  const roomOfTurns = (await kept.size()) - roomOfFirst;
  await kept.collect();

  const status = median(turns.map((turn) => turn.status));
  const target = { times: 3, of: '`git status`', base: status };
  return [
    { name: '`git status` on 50,000 files with ten changed, ms', reeve: status },
    { name: 'A checkpoint of them, ms', reeve: median(turns.map(({ changed }) => changed)), target },
    {
      name: 'A checkpoint with none changed, ms',
      reeve: median(turns.map(({ unchanged }) => unchanged)),
      target,
    },
    { name: 'The first checkpoint, ms', reeve: first },
    { name: 'Room for the first checkpoint, MB', reeve: roomOfFirst / 2 ** 20 },
    {
      name: 'Room for 100 turns, for each file that they changed, KB',
      reeve: roomOfTurns / (TURNS * CHANGED) / 1024,
      // A block of the disk for the file, one for each folder above it, and its share of the turn's records.
      target: { atMost: 16 },
    },
    {
      name: 'Room for the first checkpoint and 100 turns, once packed, MB',
      reeve: (await kept.size()) / 2 ** 20,
    },
  ];
};
