import { type Change, notify } from '../core/change.ts';
import type { Scene } from '../core/scene.ts';
import { select } from './rows.ts';

/** For when the fork is made. The person may have gone on to something else meanwhile, and then stays there. */
export function goToFork(original: string, notice: string): (later: Scene, fork: { id: string }) => Change {
  return (later, fork) => ({
    ...(later.view.focus.type === 'pane' && later.view.selected === original ? select(later, fork.id) : {}),
    ...notify('done', notice),
  });
}
