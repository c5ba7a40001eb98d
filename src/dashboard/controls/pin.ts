import type { Action } from '../core/action.ts';
import { chosenRecords } from '../list/marks.ts';
import { callEach, describeRemarks, nameSessions, sortOut, withoutMarks } from './several.ts';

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
    const { fit, leftOut } = sortOut(scene, records, () => null);
    if (fit.length === 0) return describeRemarks(leftOut).join(' ');
    const pinned = fit.some(({ session }) => !session.pinned);
    return {
      ...withoutMarks(scene),
      effect: callEach({
        sessions: fit.map(({ session }) => session),
        leftOut,
        call: (source, { id }) => source.call('session/pin', { session: id, pinned }).then(() => undefined),
        done: (_, sessions) => ({ text: `${pinned ? 'Pinned' : 'Unpinned'} ${nameSessions(sessions)}.` }),
      }),
    };
  },
};
