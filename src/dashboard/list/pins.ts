import { type Action, MANAGING } from '../core/action.ts';
import { perform } from '../core/change.ts';
import { whenAnyConnected } from '../machines/machines.ts';
import { chosenRecords } from './marks.ts';

export const PIN: Action = {
  id: 'list.pin',
  keys: ['P'],
  spareKeys: ['*'],
  title: 'Pin the session to the top of its repository, or unpin it',
  serves: MANAGING,
  caution: 'alone',
  palette: true,
  run: whenAnyConnected((scene) => {
    const sessions = chosenRecords(scene).map(({ session }) => session);
    if (sessions.length === 0) return 'No session is selected.';
    const pinned = sessions.some((session) => !session.pinned);
    const effect = perform(({ source }) =>
      Promise.all(sessions.map(({ id }) => source.call('session/pin', { session: id, pinned }))),
    );
    return scene.view.pane === 'list' ? { effect, marked: [] } : { effect };
  }),
};
