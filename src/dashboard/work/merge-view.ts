/** A commit or a merge that the person is looking at, and has not yet confirmed. */

import { isDeepStrictEqual } from 'node:util';
import type { Source } from '../../api/source.ts';
import { describeError, Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { MergePreview } from '../../model/work.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import type { Change, Effect } from '../core/change.ts';
import type { Field } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import type { Focus, FocusOn, View } from '../core/view.ts';
import { draftAbout, draftField, draftOf } from '../writing/drafts.ts';

export interface MergeView {
  intent: 'commit' | 'merge';
  /** Null for the branch that the worktree was made from. */
  into: string | null;
  /** Null while it is read, and if that failed. */
  preview: MergePreview | null;
  isLoading: boolean;
  /** Why it could not be read, and why the last attempt was refused. */
  error: string | null;
  refusal: string | null;
  writing: { what: 'message' } | { what: 'target'; editor: Editor } | null;
  isSubmitting: boolean;
  scroll: number;
  from: Focus;
  /** The person asked to land, which its supervisor cannot do. */
  isStandIn?: true;
}

export type MergeFocus = FocusOn<'merge'>;

export function updateMerge(
  { view: { focus } }: Scene,
  { session, intent, into }: MergeFocus,
  fields: Partial<MergeView>,
): Change {
  const isSame =
    focus.type === 'merge' && focus.session === session && focus.intent === intent && focus.into === into;
  return isSame ? { focus: { ...focus, ...fields }, notice: null } : {};
}

export const READ_AGAIN = { preview: null, isLoading: true, error: null, isSubmitting: false, scroll: 0 };

export function mergeFocus(
  { id, worktree }: Session,
  intent: MergeView['intent'],
  from: Focus,
  into: string | null = null,
): MergeFocus {
  const needsTarget = intent === 'merge' && worktree?.target === null && into === null;
  const writing = needsTarget ? ({ what: 'target', editor: createEditor() } as const) : null;
  return { type: 'merge', session: id, intent, into, refusal: null, writing, from, ...READ_AGAIN };
}

/** Whoever comes from a diff decides on what that showed. */
export async function checkDiffIsCurrent(source: Source, from: Focus): Promise<void> {
  if (from.type !== 'diff' || !from.flat) return;
  const { files } = await source.call('work/diff', { session: from.session, span: from.span });
  if (!isDeepStrictEqual(from.flat.files, files))
    throw new Problem('conflict', 'The work has changed since you read its diff. Go back, and refresh that.');
}

export function readMerge(focus: MergeFocus): Effect {
  const { session, from } = focus;
  return async ({ source }) => {
    try {
      const preview = await source.call('work/landing', { session, into: focus.into ?? undefined });
      await checkDiffIsCurrent(source, from);
      return (scene) => updateMerge(scene, focus, { preview, isLoading: false });
    } catch (error) {
      return (scene) => updateMerge(scene, focus, { error: describeError(error), isLoading: false });
    }
  };
}

/** The person's own message is a draft. Without one, the proposed message stands. */
export function commitMessage(view: View, { session, preview }: MergeFocus): string {
  return (
    editorText(draftOf(view, draftAbout('commit', session))).trim() ||
    (preview?.proposedMessage ?? preview?.message ?? '')
  );
}

export function conflictsOf({ intent, preview }: MergeFocus): string[] {
  return intent === 'merge' ? (preview?.merge?.conflicts ?? []) : [];
}

/** Why there is nothing to confirm, apart from conflicts. */
export function obstacleOf({ intent }: MergeFocus, { uncommitted, merge }: MergePreview): string | null {
  if (intent === 'commit') return uncommitted.length > 0 ? null : 'All of its work is committed already.';
  if (!merge) return 'Its worktree was made from a detached head. Name the branch to merge into.';
  const isEmpty = uncommitted.length + merge.commits === 0;
  return merge.obstacle ?? (isEmpty ? `${merge.target} has all of its work already.` : null);
}

export function mergeField({ view }: Scene, focus: MergeFocus): Field | null {
  const { writing } = focus;
  if (!writing) return null;
  if (writing.what === 'target') {
    const set = (editor: Editor) => ({ focus: { ...focus, writing: { ...writing, editor } } });
    return { editor: writing.editor, multiline: false, set };
  }
  return draftField(view, draftAbout('commit', focus.session));
}
