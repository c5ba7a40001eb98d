/** Takes checkpoints of a large repository in which each turn changes ten files. */
import { appendFileSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Checkpoints } from '../../src/checkpoints/checkpoints.ts';
import { runGit } from '../../src/checkpoints/run-git.ts';
import type { Group } from '../rig/figures.ts';
import { median } from '../rig/samples.ts';

const FILES = 50_000;
const CHANGED = 10;
const TURNS = 100;
const LINES = 30;
/** Git reads a file again for as long as it is no older than the index. */
const AGEING_MS = 1500;

const nameOf = (number: number) => `package-${number % 40}/folder-${number % 2000}/file-${number}.ts`;

export const checkpoints: Group = async (stage) => {
  const root = mkdtempSync(join(tmpdir(), 'reeve-bench-'));
  stage.onClose(() => rm(root, { recursive: true, force: true }));
  const directory = join(root, 'project');
  const git = (...args: string[]) => runGit(args, { cwd: directory, env: stage.env });
  for (let number = 0; number < FILES; number += 1) {
    const path = join(directory, nameOf(number));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      Array.from({ length: LINES }, (_, line) => `export const value${line} = ${number * line};\n`).join(''),
    );
  }
  writeFileSync(join(directory, '.gitignore'), 'node_modules\n');
  mkdirSync(join(directory, 'node_modules'));
  await setTimeout(AGEING_MS);
  await git('init');
  await git('add', '.');
  await git(
    '-c',
    'user.name=Bench',
    '-c',
    'user.email=bench@example.com',
    '-c',
    'gc.auto=0',
    'commit',
    '-qm',
    'First',
  );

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

async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
