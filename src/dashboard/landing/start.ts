/** Puts what was shown into the queue. Nothing waits for it there. */

import { isWorkUnfinished } from '../../model/busy.ts';
import { whyNotDriven } from '../../model/elsewhere.ts';
import { describeFew } from '../../model/format.ts';
import { describeError } from '../../model/problem.ts';
import { editorText } from '../../terminal/editor/editor.ts';
import type { ActionResult } from '../core/action.ts';
import { andThen, type Change, type Effect, notify } from '../core/change.ts';
import { expectLateKey } from '../core/guard.ts';
import type { Scene } from '../core/scene.ts';
import { PANE } from '../core/view.ts';
import { whyUnread } from '../widgets/confirmation.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { draftAbout, draftOf, withoutSent } from '../writing/drafts.ts';
import {
  type Candidate,
  candidatesOf,
  isForSeveral,
  type LandingFocus,
  questionOf,
  READ_AGAIN,
  updateLanding,
} from './landing-view.ts';

/** Leads on, if the session is the stop of a round. */
export type GoOn = (scene: Scene, session: string) => Change;

export const ON_ITS_WAY = 'It is joining the queue.';

export function start(scene: Scene, focus: LandingFocus, goOn: GoOn): ActionResult {
  if (focus.isSubmitting) return ON_ITS_WAY;
  const candidates = candidatesOf(scene, focus);
  const fit = candidates.filter(({ obstacle }) => obstacle === null);
  if (fit.length === 0) return candidates[0]?.obstacle ?? 'There is nothing to confirm yet.';
  const objections = [
    isForSeveral(focus) ? whyUnread(scene, 'land') : null,
    ...fit.map(({ session }) => whyUnseen(scene.view, draftAbout('commit', session.id))),
    ...fit.map(({ session, preview }) => (preview?.conflicts.length ? whyNotDriven(session) : null)),
  ];
  return (
    objections.find(Boolean) ?? {
      focus: { ...focus, isSubmitting: true, refusal: null },
      effect: queue(scene, focus, fit, goOn),
    }
  );
}

/** One after the other, so that they land in the order shown. One refusal holds up no other session. */
function queue({ view }: Scene, focus: LandingFocus, fit: Candidate[], goOn: GoOn): Effect {
  return async ({ source }) => {
    const queued: Candidate[] = [];
    const refusals: string[] = [];
    for (const candidate of fit) {
      const { session, preview, wishes } = candidate;
      try {
        const named = { ...wishes, into: preview?.target };
        // Work that goes on cannot be named yet.
        const tree = isWorkUnfinished({ session }) ? undefined : preview?.tree;
        await source.call('land/start', { session: session.id, wishes: named, tree });
        queued.push(candidate);
      } catch (error) {
        refusals.push(`${isForSeveral(focus) ? `${session.name}: ` : ''}${describeError(error)}`);
      }
    }
    return (scene) => {
      if (queued.length === 0) return refused(scene, focus, refusals.join(' '));
      let change = left(scene, focus, goOn);
      for (const { session } of queued) {
        const key = draftAbout('commit', session.id);
        const sent = editorText(draftOf(view, key));
        change = andThen(scene, change, (next) => withoutSent(next.view, key, sent));
      }
      const names = describeFew(queued.map(({ session }) => session.name));
      const leftOut = focus.sessions.length - fit.length;
      const report = [
        `Landing ${names}.`,
        leftOut > 0 && `${leftOut} left out.`,
        ...refusals,
        change.notice?.text,
      ];
      return {
        ...change,
        ...notify(refusals.length > 0 ? 'failed' : 'done', report.filter(Boolean).join(' ')),
      };
    };
  };
}

function refused(scene: Scene, asked: LandingFocus, refusal: string): Change {
  const change = updateLanding(scene, asked, (focus) => ({ ...focus, ...READ_AGAIN, refusal }));
  return change.focus === scene.view.focus ? notify('failed', refusal) : change;
}

function left(scene: Scene, asked: LandingFocus, goOn: GoOn): Change {
  const { focus, marked, guard } = scene.view;
  const unmarked = { marked: marked.filter((id) => !asked.sessions.includes(id)) };
  if (focus.type !== 'landing' || questionOf(focus) !== questionOf(asked)) return unmarked;
  const back = { ...unmarked, focus: PANE, guard: expectLateKey(guard, scene.now, []) };
  return andThen(scene, back, (next) => goOn(next, asked.session));
}
