/** The key that leads to the rewind. */

import { whyNotDriven } from '../../model/elsewhere.ts';
import { type Action, type Handler, withSession } from '../core/action.ts';
import { PANE } from '../core/view.ts';
import { whenConnected } from '../machines/machines.ts';
import { mainPane } from '../pane/pane.ts';
import { turnOfPicked } from '../pane/reading.ts';
import { rewindFocus } from './rewind-view.ts';

/** It opens at the turn that the diff shows, or that is picked in the transcript, and else at the last. */
const open: Handler = whenConnected(
  withSession((scene, { session }) => {
    const { focus } = scene.view;
    const inDiff = focus.type === 'diff';
    const shown = inDiff ? focus.span : focus.type === 'pane' && turnOfPicked(mainPane(scene))?.number;
    const turn = typeof shown === 'number' ? shown : undefined;
    return whyNotDriven(session) ?? { focus: rewindFocus(session.id, turn, inDiff ? focus : PANE) };
  }),
);

export const REWIND: Action = {
  id: 'rewind.open',
  keys: ['z'],
  spareKeys: [],
  title: 'Rewind: take back a turn, or undo a rewind or a discard…',
  hint: (scene) => (turnOfPicked(mainPane(scene)) ? 'rewind' : null),
  caution: 'last',
  palette: true,
  run: open,
};
