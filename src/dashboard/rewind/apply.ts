/** Confirming a rewind, and where the person is afterwards. */

import { describeFew, plural } from '../../model/format.ts';
import { describeTurns, type RewindPreview } from '../../model/rewind.ts';
import { revealLine } from '../../terminal/clean.ts';
import { editorText } from '../../terminal/editor/editor.ts';
import type { ActionResult } from '../core/action.ts';
import { type Change, call, changed, notify } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import type { Focus } from '../core/view.ts';
import { FOLLOWING } from '../transcript/reading.ts';
import { undoAdvice } from '../turns/undo-advice.ts';
import { whyUnread } from '../widgets/confirmation.ts';
import { onceDraftsAreRead } from '../writing/draft-sharing.ts';
import { draftOf } from '../writing/drafts.ts';
import { paramsOf, previewOf, type RewindFocus, undecidedFiles } from './rewind-view.ts';

export const UNDER_WAY = 'The rewind is under way.';

export function applyRewind(scene: Scene, focus: RewindFocus, interrupt: boolean): ActionResult {
  const preview = previewOf(scene, focus);
  if (focus.submitted) return UNDER_WAY;
  if (!preview) return 'There is nothing to confirm yet.';
  if (interrupt && !preview.isAtWork) return 'No turn is running.';
  const open = undecidedFiles(scene, focus).length;
  if (open > 0) {
    const keys = `${keyOf(scene, 'rewind.keep')} or ${keyOf(scene, 'rewind.restore')}`;
    return `Decide ${plural(open, 'file')} in doubt first: ${keys}.`;
  }
  const params = { ...paramsOf(focus), digest: preview.digest, choices: focus.choices, interrupt };
  const effect = call('rewind/apply', params, {
    // The supervisor has put the turn's message into the draft.
    done: (_, result) => ({ effect: onceDraftsAreRead((later) => rewound(later, focus, result)) }),
    failed: (later, reason) => refused(later, focus, reason),
  });
  return (
    whyUnread(scene, 'rewind') ?? { focus: { ...focus, submitted: true, refusal: null, scroll: 0 }, effect }
  );
}

/** The page, if the person is still on it or has come back to it. */
function waitingPage({ view: { focus } }: Scene, { session }: RewindFocus): RewindFocus | null {
  return focus.type === 'rewind' && focus.session === session ? focus : null;
}

function refused(scene: Scene, asked: RewindFocus, refusal: string): Change {
  const focus = waitingPage(scene, asked);
  if (!focus) return notify('failed', `Not rewound: ${refusal}`);
  return { focus: { ...focus, submitted: false, refusal, readings: focus.readings + 1 }, notice: null };
}

function rewound(scene: Scene, focus: RewindFocus, done: RewindPreview): Change {
  const { isUndo, scope, session } = focus;
  const page = waitingPage(scene, focus);
  const moved = page ? goOn(scene, { ...focus, from: page.from }, done) : {};
  const what = isUndo
    ? 'Undone'
    : `Rewound ${scope === 'both' ? '' : `the ${scope} of `}${describeTurns(done.turns)}`;
  const left = (done.failed ?? []).map(({ path, reason }) => `${revealLine(path)} (${reason})`);
  if (left.length > 0) return { ...moved, ...notify('failed', `${what}, except for ${describeFew(left)}.`) };
  const advice = !isUndo && scene.view.selected === session ? undoAdvice(changed(scene, moved)) : '';
  return { ...moved, ...notify('done', `${what}. ${advice}`) };
}

function goOn({ view }: Scene, { session, from, isUndo }: RewindFocus, { message }: RewindPreview): Change {
  const back: Focus = from.type === 'diff' ? { ...from, isLoading: true } : from;
  const hasMessage = !isUndo && message !== '' && editorText(draftOf(view, session)) !== '';
  return { reading: FOLLOWING, focus: hasMessage ? { type: 'composer', session, mode: 'follow-up' } : back };
}
