/** Where a grant holds, and what it means there. */
import { type Cover, type Grant, prefixesIn } from '../../../model/grant.ts';
import { isAtOrInside } from '../../../system/real-path.ts';
import type { Origin } from '../../step/surroundings.ts';

/** What of a grant tells which requests it is about. */
export type Reach = Pick<Grant, 'cover' | 'deny' | 'session' | 'dir' | 'repo' | 'always'> &
  Partial<Pick<Grant, 'pins'>>;

/**
 * An allow grant holds in its very directory, or its very repository. A deny grant holds below either too, nested
 * repositories included, and in the repository's worktrees.
 */
export function isInScope({ session, dir, repo, deny }: Reach, origin: Origin): boolean {
  if (session !== null && session !== origin.session) return deny && session === origin.parent;
  if (!deny) return repo === undefined ? dir === origin.dir : repo === origin.repo;
  const isBelow = (place: string) => isAtOrInside(place, dir);
  // Cutting a worktree off from its repository must not shake off that repository's denials.
  const cutOff = origin.repo === origin.firstRepo ? [] : [origin.firstRepo];
  return session !== null || [...origin.inEveryCheckout(origin.dir), ...cutOff].some(isBelow);
}

/** An allow grant once for each of its prefixes, with the directory that its glob starts at for this asker. */
export function asSeenFrom<G extends Reach>(grant: G, origin: Origin): G[] {
  const covers = singleCovers(grant.cover);
  const dir = grant.repo === origin.repo ? origin.root : grant.dir;
  return covers.length === 1 && dir === grant.dir
    ? [grant]
    : covers.map((cover) => ({ ...grant, cover, dir }));
}

const knownCovers = new WeakMap<Cover, Cover[]>();

export function singleCovers(cover: Cover): Cover[] {
  if (cover.type !== 'prefix' || !cover.command.includes('&&')) return [cover];
  const known = knownCovers.get(cover) ?? prefixesIn(cover.command).map((command) => ({ ...cover, command }));
  knownCovers.set(cover, known);
  return known;
}
