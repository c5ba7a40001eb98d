/** The keys that begin a landing, and that cancel one. */

import { whyNotDriven } from '../../model/elsewhere.ts';
import { isReadyToLand } from '../../model/need.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import { createEditor } from '../../terminal/editor/editor.ts';
import { type Action, type ActionResult, withSession } from '../core/action.ts';
import { type Change, call, notify } from '../core/change.ts';
import { withAdvice } from '../core/lookup.ts';
import { recordOf, type Scene, selectedRecord } from '../core/scene.ts';
import { chosenRecords, markedRecords } from '../list/marks.ts';
import { whenAnyConnected, whenConnected } from '../machines/machines.ts';
import { ifAnyFiles } from '../work/diff-controls.ts';
import { canHandBack, handBack } from './hand-back.ts';
import { type LandingFocus, READ_AGAIN } from './landing-view.ts';
import { landingUnderWay, stoppedLanding } from './summary.ts';

function opened({ view }: Scene, { id }: Session): LandingFocus {
  return {
    type: 'landing',
    session: id,
    sessions: [id],
    wishes: {},
    writing: null,
    from: view.focus,
    ...READ_AGAIN,
  };
}

function openForOne(scene: Scene, session: Session): ActionResult {
  if (landingUnderWay(session))
    return withAdvice(scene, 'It is landing already', 'session.interrupt', 'cancels that');
  if (!session.worktree || session.worktree.removed)
    return session.landed ? 'It has landed.' : 'It has no worktree to land. Its work can be committed.';
  // Another try starts from the last one's choices. A say-so was for the work as it was then.
  const { unverified: _, ...wishes } = stoppedLanding(session)?.wishes ?? {};
  const needsTarget = session.worktree.target === null && !wishes.into;
  const writing = needsTarget ? ({ what: 'target', editor: createEditor() } as const) : null;
  return { focus: { ...opened(scene, session), wishes, writing } };
}

function open(scene: Scene, key: string): ActionResult {
  const { focus } = scene.view;
  const records =
    focus.type === 'diff' ? [recordOf(scene, focus.session) ?? []].flat() : chosenRecords(scene);
  const [first] = records;
  if (!first) return 'No session is selected.';
  if (records.length === 1) return whenConnected(() => openForOne(scene, first.session))(scene, key);
  return { focus: { ...opened(scene, first.session), sessions: records.map(({ session }) => session.id) } };
}

/** Of one that stopped, it dismisses the result. Null if there is neither. */
export function cancelLanding({ session }: SessionRecord): Change | null {
  if (!landingUnderWay(session) && !stoppedLanding(session)) return null;
  const done = () => notify('done', `${session.name} does not land. Its work is kept.`);
  return { effect: call('land/cancel', { session: session.id }, { done }) };
}

export const LANDING_KEYS: Action[] = [
  {
    id: 'session.land',
    keys: ['M'],
    spareKeys: [],
    title: 'Land its work: test it, put it on its target, and tidy up…',
    hint(scene) {
      const marked = markedRecords(scene);
      const { length } = marked.filter(({ session }) => session.worktree && !session.worktree.removed);
      if (marked.length > 0) return length > 0 ? `land ${length}` : null;
      const session = selectedRecord(scene)?.session;
      return session && !session.turn && (isReadyToLand(session) || stoppedLanding(session)) ? 'land' : null;
    },
    caution: 'last',
    palette: true,
    run: whenAnyConnected(open),
  },
  {
    id: 'session.hand-back',
    keys: ['H'],
    // It comes first on such a row, as at a stop. The palette still hands off.
    sameKeysAs: 'session.handoff',
    title: 'Hand what stopped its landing to the agent',
    hint: 'hand back',
    caution: 'alone',
    palette: true,
    applies: (scene) => canHandBack(selectedRecord(scene)?.session),
    run: whenConnected(
      withSession((_, { session }) => whyNotDriven(session) ?? { effect: handBack(session) }),
    ),
  },
  {
    id: 'session.cancel-landing',
    keys: [],
    title: 'Cancel its landing, or dismiss one that stopped',
    caution: 'alone',
    palette: true,
    applies: (scene) => Boolean(selectedRecord(scene)?.session.landing),
    run: whenConnected(withSession((_, record) => cancelLanding(record) ?? 'It is not landing.')),
  },
];

export const LAND_FROM_DIFF: Action = {
  id: 'diff.land',
  keys: ['M'],
  spareKeys: [],
  title: 'Land: see what would happen',
  hint: ifAnyFiles('land'),
  caution: 'last',
  run: whenConnected(open),
};
