/** A landing of one session or of several, which the person is looking at and has not yet confirmed. */

import type { Source } from '../../api/source.ts';
import { isWorkUnfinished } from '../../model/busy.ts';
import type { LandPreview, LandWishes } from '../../model/landing.ts';
import { describeConflict } from '../../model/landing-wording.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import type { Change, Effect } from '../core/change.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import type { Focus, FocusOn } from '../core/view.ts';
import { checkDiffIsCurrent, mergeFocus } from '../work/merge-view.ts';
import { draftAbout, draftOf } from '../writing/drafts.ts';
import { landingUnderWay } from './summary.ts';

declare module '../core/view.ts' {
  interface PageStates {
    landing: {
      /** The first of `sessions`. */
      session: string;
      sessions: readonly string[];
      /** Only what the person has chosen. The rest is as each repository's config has it. */
      wishes: LandWishes;
      /** In the order of `sessions`, a preview or why there is none. Null while they are read. */
      previews: readonly (LandPreview | string)[] | null;
      /** Why the last attempt was refused. */
      refusal: string | null;
      writing: { what: 'message' } | { what: 'target' | 'check'; editor: Editor } | null;
      isSubmitting: boolean;
      scroll: number;
      from: Focus;
    };
  }
}

export type LandingFocus = FocusOn<'landing'>;

export const SWITCHES = ['squash', 'pullRequest', 'handBack', 'keep'] as const;
export type Switch = (typeof SWITCHES)[number];

export const READ_AGAIN = { previews: null, refusal: null, isSubmitting: false, scroll: 0 };

export interface Candidate {
  session: Session;
  preview: LandPreview | null;
  /** What would be asked for. */
  wishes: LandWishes;
  /** Why it would be left out. */
  obstacle: string | null;
}

export function isForSeveral({ sessions }: LandingFocus): boolean {
  return sessions.length > 1;
}

export function candidatesOf(scene: Scene, focus: LandingFocus): Candidate[] {
  return (focus.previews ?? []).flatMap((answer, index): Candidate[] => {
    const session = recordOf(scene, focus.sessions[index] ?? null)?.session;
    if (!session) return [];
    if (typeof answer === 'string')
      return [{ session, preview: null, wishes: focus.wishes, obstacle: answer }];
    const typed = editorText(draftOf(scene.view, draftAbout('commit', session.id))).trim();
    const wishes = { ...answer.defaults, ...focus.wishes, ...(typed && { message: typed }) };
    return [{ session, preview: answer, wishes, obstacle: obstacleOf(session, answer, wishes) }];
  });
}

export function conflictWith({ target, conflicts }: LandPreview): string {
  return describeConflict(target, conflicts);
}

function obstacleOf(session: Session, preview: LandPreview, wishes: LandWishes): string | null {
  if (landingUnderWay(session)) return 'It is landing already.';
  if (preview.obstacle) return preview.obstacle;
  if (preview.commits + preview.uncommitted.length === 0 && !isWorkUnfinished({ session }))
    return `${preview.target} has all of its work already.`;
  if (wishes.pullRequest && !preview.remote) return 'Its repository has no remote for a pull request.';
  if (preview.unverified && !wishes.unverified) return preview.unverified;
  return preview.conflicts.length > 0 && !wishes.handBack ? conflictWith(preview) : null;
}

export function isOn(scene: Scene, focus: LandingFocus, name: Switch): boolean {
  return focus.wishes[name] ?? candidatesOf(scene, focus).some(({ wishes }) => wishes[name]);
}

/** Names what the previews depend on. */
export function questionOf({ sessions, wishes }: LandingFocus): string {
  return JSON.stringify([sessions, wishes.into, wishes.checks]);
}

/** For what arrives later, when the person may have gone on to the help, or left. */
export function updateLanding(
  scene: Scene,
  asked: LandingFocus,
  update: (focus: LandingFocus) => Focus,
): Change {
  const updated = (at: Focus): Focus => {
    if (at.type === 'landing') return questionOf(at) === questionOf(asked) ? update(at) : at;
    return at.type === 'help' ? { ...at, from: updated(at.from) } : at;
  };
  return { focus: updated(scene.view.focus) };
}

async function previewOf(source: Source, session: string, { wishes, from }: LandingFocus) {
  const preview = await source.call('land/preview', { session, into: wishes.into, checks: wishes.checks });
  await checkDiffIsCurrent(source, from);
  return preview;
}

export function readPreviews(asked: LandingFocus): Effect {
  return async ({ source }) => {
    const answers = await Promise.allSettled(asked.sessions.map((id) => previewOf(source, id, asked)));
    const previews = answers.map((each) =>
      each.status === 'fulfilled' ? each.value : describeError(each.reason),
    );
    const isTooOld = answers.every(
      (each) =>
        each.status === 'rejected' && each.reason instanceof Problem && each.reason.code === 'version',
    );
    return (scene) =>
      updateLanding(scene, asked, (focus) => {
        const session = recordOf(scene, focus.session)?.session;
        return isTooOld && session && !isForSeveral(focus)
          ? { ...mergeFocus(session, 'merge', focus.from, focus.wishes.into), isStandIn: true }
          : { ...focus, previews };
      });
  };
}
