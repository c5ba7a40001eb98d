/** A commit or a merge that the person is looking at, and has not yet confirmed. */

import { isDeepStrictEqual } from 'node:util';
import { describeError } from '../../model/problem.ts';
import type { MergePreview } from '../../model/work.ts';
import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import type { Change, Effect } from '../core/change.ts';
import type { Field } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import type { Focus, FocusOn, View } from '../core/view.ts';
import { draftAbout, draftField, draftOf } from '../writing/drafts.ts';

export interface LandingView {
  intent: 'commit' | 'merge';
  /** Null for the branch that the worktree was made from. */
  into: string | null;
  /** Null while it is read, and if that failed. */
  landing: MergePreview | null;
  isLoading: boolean;
  /** Why it could not be read, and why the last attempt was refused. */
  error: string | null;
  refusal: string | null;
  writing: { what: 'message' } | { what: 'target'; editor: Editor } | null;
  isSubmitting: boolean;
  scroll: number;
  from: Focus;
}

export type LandingFocus = FocusOn<'landing'>;

export function updateLanding(
  { view: { focus } }: Scene,
  { session, intent, into }: LandingFocus,
  fields: Partial<LandingView>,
): Change {
  const isSame =
    focus.type === 'landing' && focus.session === session && focus.intent === intent && focus.into === into;
  return isSame ? { focus: { ...focus, ...fields }, notice: null } : {};
}

export const READ_AGAIN = { landing: null, isLoading: true, error: null, isSubmitting: false, scroll: 0 };

const OUTDATED = 'The work has changed since you read its diff. Go back, and refresh that.';

export function readLanding(focus: LandingFocus): Effect {
  const { session, from } = focus;
  const seen = from.type === 'diff' ? from.flat?.files : undefined;
  const span = from.type === 'diff' ? from.span : undefined;
  return async ({ source }) => {
    try {
      const landing = await source.call('work/landing', { session, into: focus.into ?? undefined });
      const isOutdated =
        seen && !isDeepStrictEqual(seen, (await source.call('work/diff', { session, span })).files);
      return (scene) =>
        updateLanding(
          scene,
          focus,
          isOutdated ? { error: OUTDATED, isLoading: false } : { landing, isLoading: false },
        );
    } catch (error) {
      return (scene) => updateLanding(scene, focus, { error: describeError(error), isLoading: false });
    }
  };
}

/** The person's own message is a draft. Without one, the proposed message stands. */
export function commitMessage(view: View, { session, landing }: LandingFocus): string {
  return editorText(draftOf(view, draftAbout('commit', session))).trim() || (landing?.message ?? '');
}

export function conflictsOf({ intent, landing }: LandingFocus): string[] {
  return intent === 'merge' ? (landing?.merge?.conflicts ?? []) : [];
}

/** Why there is nothing to confirm, apart from conflicts. */
export function obstacleOf({ intent }: LandingFocus, { uncommitted, merge }: MergePreview): string | null {
  if (intent === 'commit') return uncommitted.length > 0 ? null : 'All of its work is committed already.';
  if (!merge) return 'Its worktree was made from a detached head. Name the branch to merge into.';
  const isEmpty = uncommitted.length + merge.commits === 0;
  return merge.obstacle ?? (isEmpty ? `${merge.target} has all of its work already.` : null);
}

export function landingField({ view }: Scene, focus: LandingFocus): Field | null {
  const { writing } = focus;
  if (!writing) return null;
  if (writing.what === 'target') {
    const set = (editor: Editor) => ({ focus: { ...focus, writing: { ...writing, editor } } });
    return { editor: writing.editor, multiline: false, set };
  }
  return draftField(view, draftAbout('commit', focus.session));
}
