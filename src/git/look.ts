/** Git works out trees and merges by writing objects. A look has those go to a folder that is thrown away. */
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../system/environment.ts';
import { Checkout } from './git.ts';

const looks = new WeakSet<Environment>();

/** Also for a checkout that was derived from a look, with `at` or `with`. */
export function isLook({ environment }: Checkout): boolean {
  return looks.has(environment);
}

/**
 * Lends a checkout through which `treeOf`, `standIn`, `tryMerge` and the like write nothing into the repository.
 * What they make is gone afterwards, so no branch may be pointed at it.
 */
export async function withLook<T>(checkout: Checkout, use: (look: Checkout) => Promise<T>): Promise<T> {
  if (isLook(checkout)) return use(checkout);
  const own = await checkout.gitPath('objects');
  const directory = await mkdtemp(join(tmpdir(), 'reeve-look-'));
  try {
    const objects = join(directory, 'objects');
    await mkdir(join(objects, 'info'), { recursive: true });
    await writeFile(join(objects, 'info', 'alternates'), `"${own.replace(/["\\]/g, '\\$&')}"\n`);
    const environment = withConfig(
      { ...checkout.environment, GIT_OBJECT_DIRECTORY: objects },
      // The first two would write beside the objects.
      { 'core.splitIndex': 'false', 'lfs.storage': join(directory, 'lfs'), 'core.looseCompression': '0' },
    );
    looks.add(environment);
    return await use(new Checkout(checkout.path, environment));
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

/** After any that the person's own variables set. */
function withConfig(environment: Environment, config: Record<string, string>): Environment {
  const first = Number(environment.GIT_CONFIG_COUNT) || 0;
  const entries = Object.entries(config);
  const variables = entries.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...environment, ...Object.fromEntries(variables), GIT_CONFIG_COUNT: `${first + entries.length}` };
}
