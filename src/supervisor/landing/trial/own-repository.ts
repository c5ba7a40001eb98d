/**
 * The tree in which checks run is no worktree, as a sandbox lets a worktree write the branches that all share.
 * It has a repository of its own, which borrows the objects and has copies of the refs. What a check does to
 * that reaches nobody, and Reeve's own git never reads it.
 */
import { existsSync } from 'node:fs';
import { copyFile, cp, lstat, mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Checkout, PATIENT } from '../../../git/git.ts';
import { namesIn } from '../../../system/files.ts';

export interface TreePlace {
  source: Checkout;
  /** The folder that the working trees of `source` share. */
  common: string;
  /** The one that `source` has to itself, where git-crypt keeps its keys. */
  gitDirectory: string;
  tree: string;
  /** Outside the tree, where no confined check can tell git to overlook a file. */
  index: string;
}

/** With these, git looks at every file and writes every file, whatever the person has set for their checkout. */
const THOROUGH = [
  'core.sparseCheckout=false',
  'index.sparse=false',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'core.ignoreStat=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

/** Makes the tracked files those of the commit. It goes through the real repository, which has the filters and their keys. */
export async function checkOut(
  { source, gitDirectory, tree, index }: TreePlace,
  commit: string,
): Promise<void> {
  await source
    .with({ ...PATIENT, index, skipsHooks: true })
    .read(
      ...THOROUGH,
      `--git-dir=${gitDirectory}`,
      `--work-tree=${tree}`,
      'read-tree',
      '--reset',
      '-u',
      commit,
    );
}

/** Writes it anew, on a detached head at the commit, so that a check can ask git what a worktree could. */
export async function renewRepository(
  { source, common, gitDirectory, tree, index }: TreePlace,
  commit: string,
): Promise<void> {
  const own = join(tree, '.git');
  const isFolder = (await lstat(own).catch(() => null))?.isDirectory();
  // The set-up has cloned the submodules into `modules`.
  const old = isFolder ? namesIn(own).filter((name) => name !== 'modules') : [''];
  for (const name of old) await rm(join(own, name), { recursive: true, force: true });
  for (const name of ['objects/info', 'refs/heads', 'refs/tags', 'info', 'hooks'])
    await mkdir(join(own, name), { recursive: true });
  const kinds = ['refs/heads', 'refs/remotes', 'refs/tags'];
  const refs = await source.read('for-each-ref', '--format=%(objectname) %(refname)', ...kinds);
  const files = {
    HEAD: commit,
    config: configFor(common, commit),
    'objects/info/alternates': join(common, 'objects'),
    'packed-refs': refs,
  };
  for (const [name, text] of Object.entries(files)) if (text) await writeFile(join(own, name), `${text}\n`);
  await cp(index, join(own, 'index'), { preserveTimestamps: true });
  const has = (name: string) => existsSync(join(common, name));
  for (const name of ['shallow', 'info/exclude', 'info/attributes'].filter(has))
    await copyFile(join(common, name), join(own, name));
  // Not a link, through which `git-crypt lock` would delete the person's keys.
  const keys = join(gitDirectory, 'git-crypt');
  if (existsSync(keys)) await cp(keys, join(own, 'git-crypt'), { recursive: true, dereference: true });
}

function configFor(common: string, commit: string): string {
  const isSha256 = commit.length === 64;
  return [
    `[include]\npath = "${join(common, 'config').replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`,
    `[core]\nrepositoryformatversion = ${isSha256 ? 1 : 0}\nbare = false\nsparseCheckout = false`,
    ...(isSha256 ? ['[extensions]\nobjectFormat = sha256'] : []),
  ].join('\n');
}
