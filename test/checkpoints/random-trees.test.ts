/** `REEVE_FUZZ=100` tries a hundred times as many from a new seed, and `SEED=` replays one. */
import { chmodSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Checkpoints } from '../../src/checkpoints/checkpoints.ts';
import type { Pair } from '../../src/checkpoints/model.ts';
import { foldersAbove } from '../../src/checkpoints/names.ts';
import { cases } from '../rig/cases.ts';
import { Random } from '../rig/random.ts';
import { type Contents, contentsOf, openFolder } from './folder.ts';
import { killAtWrite } from './kill.ts';

const { REEVE_FUZZ, SEED } = process.env;
const FIRST = Number(SEED ?? (REEVE_FUZZ ? Date.now() % 2 ** 30 : 1));
const SEEDS = Array.from(
  { length: SEED ? 1 : cases(12) * Number(REEVE_FUZZ ?? 1) },
  (_, index) => FIRST + index,
);
const NAMES = ['a', 'b', '-c', 'a/x', 'a/y', 'b/x', 'b/x/z', 'd/e/f', 'd/g', 'out/h', 'i.log'];
const MAX_FILE_BYTES = 300;

/** Changes one thing, whatever is in its way. */
function changeSomething(directory: string, random: Random): void {
  const name = random.pick(NAMES) ?? '';
  const path = join(directory, name);
  const statsOf = (each: string) => lstatSync(each, { throwIfNoEntry: false });
  for (const folder of foldersAbove(name).map((each) => join(directory, each))) {
    if (!statsOf(folder)?.isDirectory()) rmSync(folder, { force: true });
  }
  mkdirSync(dirname(path), { recursive: true });
  const clear = () => rmSync(path, { recursive: true, force: true });
  const replace = (create: () => void) => () => [clear(), create()];
  const lines = (count: number) => Array.from({ length: count }, () => random.below(1000)).join('\n');
  const editLine = () => {
    const old = readFileSync(path, 'utf8').split('\n');
    writeFileSync(path, old.with(random.below(old.length), lines(1)).join('\n'));
  };
  const ifFile = statsOf(path)?.isFile() ? 1 : 0;
  random.act([
    [5, replace(() => writeFileSync(path, lines(12)))],
    [1, replace(() => writeFileSync(path, lines(200)))],
    [1, replace(() => writeFileSync(path, `\0${lines(2)}`))],
    [1, replace(() => symlinkSync(random.pick(['..', 'd', 'nowhere']) ?? '', path))],
    [2, clear],
    [1, () => writeFileSync(join(directory, '.gitignore'), random.pick(['', 'out/', '*.log', 'x']) ?? '')],
    [12 * ifFile, editLine],
    [3 * ifFile, () => chmodSync(path, random.pick([0o600, 0o644, 0o755, 0o700]) ?? 0)],
  ]);
}

const filesIn = (contents: Contents) =>
  Object.fromEntries(Object.entries(contents).filter(([name]) => !name.endsWith('/')));
const differing = (one: Contents, other: Contents) =>
  Object.keys({ ...one, ...other }).filter((name) => one[name] !== other[name]);

test.each(SEEDS)('nothing is lost by a rewind, whatever came before it: seed %i', async (seed) => {
  const random = new Random(seed);
  const folder = openFolder('git init -q; seq 12 > a; git add a; git commit -qm first', {
    limits: { maxFileBytes: MAX_FILE_BYTES },
  });
  const { directory, root } = folder;
  const files = () => filesIn(folder.contents());
  const dotGit = contentsOf(join(directory, '.git'));
  function changeSome(count: number): string[] {
    const before = files();
    for (let left = count; left > 0; left -= 1) changeSomething(directory, random);
    return differing(before, files());
  }
  async function perhapsKill(work: () => Promise<unknown>): Promise<void> {
    if (random.chance(0.6)) return;
    await killAtWrite(random.below(14), work);
    folder.checkpoints = new Checkpoints(folder.kept, folder.environment);
  }
  async function take(): Promise<string> {
    await perhapsKill(() => (random.chance(0.7) ? folder.take() : folder.checkpoints.collect()));
    return folder.take();
  }

  changeSome(12);
  const atFirst = files();
  const pairs: Pair[] = [];
  const [byAgent, byPerson] = [new Set<string>(), new Set<string>()];
  for (let turns = 1 + random.below(3); turns > 0; turns -= 1) {
    const before = await take();
    for (const name of changeSome(1 + random.below(5))) byAgent.add(name);
    pairs.unshift({ before, after: await take() });
    for (const name of changeSome(random.below(3))) byPerson.add(name);
  }

  const beforeRewind = files();
  const present = await take();
  const plan = await folder.checkpoints.plan(pairs, present);
  const inConflict = plan.files.filter(({ conflict }) => conflict).map(({ path }) => path);
  const keep = inConflict.filter(() => random.chance(0.5));
  await perhapsKill(() => folder.checkpoints.apply(plan, keep));
  await perhapsKill(() => folder.checkpoints.collect());
  const { skipped } = await folder.checkpoints.apply(plan, keep);
  const afterRewind = files();
  const rewound = differing(beforeRewind, afterRewind);

  // Only the agent's changes have gone, and all of those that nobody was told about.
  expect(
    rewound.filter((name) => keep.includes(name) || !(byAgent.has(name) || inConflict.includes(name))),
  ).toEqual([]);
  const { gaps } = await folder.checkpoints.gaps([
    present,
    ...pairs.flatMap(({ before, after }) => [before, after]),
  ]);
  const told = [...inConflict, ...[...gaps, ...skipped].map(({ path }) => path)];
  const isExcused = (name: string) =>
    byPerson.has(name) || [...foldersAbove(name), name].some((each) => told.includes(each));
  expect(differing(atFirst, afterRewind).filter((name) => !isExcused(name))).toEqual([]);

  // All that it replaced is in the checkpoint before it.
  const copy = join(root, 'copy');
  mkdirSync(copy);
  await folder.checkpoints.writeInto(present, copy);
  expect(differing(beforeRewind, contentsOf(copy)).filter((name) => rewound.includes(name))).toEqual([]);

  const after = await take();
  await folder.rewind({ before: present, after });
  expect(files()).toEqual(beforeRewind);
  expect(contentsOf(join(directory, '.git'))).toEqual(dotGit);
});
