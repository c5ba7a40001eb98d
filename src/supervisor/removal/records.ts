/** What is remembered of the worktrees whose sessions are gone. */
import { z } from 'zod';
import { DiscardedWork, Worktree } from '../../model/work.ts';
import type { Store } from '../../store/store.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import type { Means } from './take-away.ts';

const Left = Worktree.pick({ path: true, branch: true, source: true, target: true, port: true }).extend({
  merged: z.array(z.string()).optional(),
  hadSandbox: z.boolean().optional(),
});
export type Left = z.infer<typeof Left>;

const Discarded = DiscardedWork.extend({ ...Left.shape, folder: z.string(), tip: z.string().nullable() });
export type Discarded = z.infer<typeof Discarded>;

export function meansOf(supervisor: Supervisor): Means {
  return { ...supervisor.options, sessions: () => supervisor.sessions() };
}

export function allLeft(store: Store): Left[] {
  return store.marks.get('left-worktrees', z.array(Left)) ?? [];
}

export function noteLeft(store: Store, left: Left): void {
  const others = allLeft(store).filter(({ path }) => path !== left.path);
  store.transaction('crash', () => store.marks.set('left-worktrees', [...others, Left.parse(left)]));
}

export function forgetLeft(store: Store, path: string): void {
  const others = allLeft(store).filter((left) => left.path !== path);
  store.transaction('crash', () => store.marks.set('left-worktrees', others));
}

export function allDiscarded(store: Store): Discarded[] {
  return store.marks.get('discarded', z.array(Discarded)) ?? [];
}

export function noteDiscarded(store: Store, discarded: Discarded): void {
  store.transaction('power-loss', () => store.marks.set('discarded', [...allDiscarded(store), discarded]));
}

export function forgetDiscarded(store: Store, folder: string): void {
  const others = allDiscarded(store).filter((discarded) => discarded.folder !== folder);
  store.transaction('crash', () => store.marks.set('discarded', others));
}
