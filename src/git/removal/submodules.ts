/** A worktree has its own clone of each submodule, which goes with it. */
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describeFew } from '../../model/format.ts';
import { entriesIn, statsOf } from '../../system/files.ts';
import { changedSubmodules, submodulesIn } from '../commit.ts';
import type { Checkout } from '../git.ts';

/** Of those that are checked out, at any depth. `look` says what one of them would lose. */
export async function whyKeepCheckedOut(
  own: Checkout,
  look: (submodule: Checkout) => Promise<string | null>,
): Promise<string | null> {
  const names = await submodulesIn(own);
  if (names.length === 0) return null;
  const changed = await changedSubmodules(own);
  if (changed.length > 0) return `its submodule ${describeFew(changed)} has uncommitted changes`;
  for (const name of names) {
    const path = join(own.path, name);
    const dotGit = statsOf(join(path, '.git'));
    if (dotGit?.isDirectory()) return `${name} in it is a repository of its own`;
    if (!dotGit && entriesIn(path).length > 0) return `${name} in it has files that git does not see`;
    const why = dotGit && (await look(own.at(path)));
    if (why) return `in its submodule ${name}, ${why}`;
  }
  return null;
}

/** `record` is the worktree's folder in git's own, `common`. A commit is safe on a remote, or in the checkout's clone. */
export async function whyKeepClones(
  source: Checkout,
  record: string,
  common: string,
): Promise<string | null> {
  // Its working tree may be gone, which git would take amiss.
  const ask = (clone: string, ...args: string[]) =>
    source.at(clone).read('--git-dir=.', '--work-tree=.', 'rev-list', ...args);
  for (const clone of clonesIn(join(record, 'modules'))) {
    const unpushed = await ask(clone, '--all', '--not', '--remotes');
    if (unpushed === '') continue;
    const twin = source.at(join(common, relative(record, clone))).with({ input: `${unpushed}\n` });
    const lacking = await twin.find(
      ...['--git-dir=.', '--work-tree=.', 'rev-list', '--max-count=1', '--stdin', '--not', '--all'],
    );
    if (lacking !== '')
      return `its submodule ${relative(join(record, 'modules'), clone)} has commits that are not pushed`;
  }
  return null;
}

function clonesIn(folder: string): string[] {
  return entriesIn(folder)
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name))
    .flatMap((path) =>
      existsSync(join(path, 'HEAD')) ? [path, ...clonesIn(join(path, 'modules'))] : clonesIn(path),
    );
}
