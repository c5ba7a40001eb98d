import { basename } from 'node:path';
import { Checkout } from '../../git/git.ts';
import type { Environment } from '../../system/environment.ts';
import { walk } from '../../system/walk.ts';

const MOST_COMPLETIONS = 50;
const MOST_WALKED = 20_000;

/** Paths below `cwd` that hold the typed characters in order, the likeliest first. */
export async function completeFile(cwd: string, typed: string, environment: Environment): Promise<string[]> {
  const files = (await listWithGit(cwd, environment)) ?? (await walk(cwd, MOST_WALKED, isHiddenOrInstalled));
  const wanted = typed.toLowerCase();
  return files
    .flatMap((path) => {
      const rank = rankOf(path.toLowerCase(), wanted);
      return rank === null ? [] : [{ path, rank }];
    })
    .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
    .slice(0, MOST_COMPLETIONS)
    .map(({ path }) => path);
}

function isHiddenOrInstalled(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

function rankOf(path: string, wanted: string): number | null {
  if (path.startsWith(wanted) || basename(path).startsWith(wanted)) return 0;
  if (path.includes(wanted)) return 1;
  let position = -1;
  for (const character of wanted) {
    position = path.indexOf(character, position + 1);
    if (position < 0) return null;
  }
  return 2;
}

/** Null outside a repository. */
async function listWithGit(cwd: string, env: Environment): Promise<string[] | null> {
  const { stdout, failed } = await new Checkout(cwd, env).run(
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  );
  return failed ? null : stdout.split('\0').filter(Boolean);
}
