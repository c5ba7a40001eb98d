import type { Action } from '../core/action.ts';
import { chosenRecords } from '../list/marks.ts';
import { carryOut, saying } from './several.ts';

/** Pins the sessions, or unpins them if all are pinned. */
export const PIN: Action = {
  id: 'session.pin',
  keys: ['P'],
  spareKeys: ['*'],
  title: 'Pin the session to the top of its repository, or unpin it',
  caution: 'alone',
  palette: true,
  run(scene) {
    const records = chosenRecords(scene);
    if (records.length === 0) return 'No session is selected.';
    const pinned = records.some(({ session }) => !session.pinned);
    const effect = carryOut(scene, records, {
      obstacle: () => null,
      call: async (source, { session }) =>
        void (await source.call('session/pin', { session: session.id, pinned })),
      done: saying(pinned ? 'Pinned' : 'Unpinned'),
    });
    return scene.view.pane === 'list' ? { effect, marked: [] } : { effect };
  },
};
