/** Tells a file that git has only brought out of its history, as a checkout does, from one that is new to it. */
import type { Checkout } from './git.ts';

const EXACTLY = ['--literal-pathspecs', '--no-replace-objects'];

/** The commits that all branches and tags are at. Null outside git. */
export function tipsOf(checkout: Checkout): Promise<string | null> {
  return checkout.find('rev-parse', '--revs-only', '--all', 'HEAD');
}

/**
 * Those of `paths` that are byte for byte as the head has them, and that no commit since `tips` has touched. They are
 * relative to the checkout's directory. The index is not asked, since a command can make it say anything.
 */
export async function knownAmong(checkout: Checkout, tips: string, paths: string[]): Promise<string[]> {
  const trees = await checkout.list(...EXACTLY, 'ls-tree', '-z', 'HEAD', '--', ...paths);
  const files = trees.flatMap((entry) => {
    const [, blob, path] = /^100\d+ blob (\w+)\t(.+)$/s.exec(entry) ?? [];
    return blob && path ? [{ blob, path }] : [];
  });
  if (files.length === 0) return [];
  const names = files.map(({ path }) => path);
  const blobs = (await checkout.read('hash-object', '--no-filters', '--', ...names)).split('\n');
  const flags = [
    '--format=',
    '--name-only',
    '--relative',
    '--no-renames',
    '--full-history',
    '--root',
    '-c',
    '-z',
  ];
  const touched = await checkout
    .with({ input: `${tips.replace(/^(?=.)/gm, '^')}\n` })
    .list(...EXACTLY, 'log', '--no-show-signature', ...flags, '--stdin', 'HEAD', '--', ...names);
  return names.filter((name, index) => blobs[index] === files[index]?.blob && !touched.includes(name));
}
