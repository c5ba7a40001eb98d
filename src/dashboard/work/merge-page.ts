import { whyBusy } from '../../model/busy.ts';
import { whyNotDriven } from '../../model/elsewhere.ts';
import { plural, shortCommit } from '../../model/format.ts';
import type { Merged } from '../../model/work.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import {
  type ActionGroup,
  type ActionResult,
  backKey,
  type Handler,
  withFocus,
  withSession,
} from '../core/action.ts';
import { type Change, call, type Effect, notify } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { PANE } from '../core/view.ts';
import { isConnected, whenConnected } from '../machines/machines.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { type PagingVerb, paging } from '../widgets/motions.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { draftAbout, draftOf, withDraft, withoutSent } from '../writing/drafts.ts';
import { TEXT } from '../writing/text.ts';
import { mergeBody, mergeShown } from './merge-body.ts';
import {
  commitMessage,
  conflictsOf,
  type MergeFocus,
  type MergeView,
  mergeField,
  mergeFocus,
  obstacleOf,
  READ_AGAIN,
  readMerge,
  updateMerge,
} from './merge-view.ts';

declare module '../core/view.ts' {
  interface PageStates {
    merge: { session: string } & MergeView;
  }
  interface ActionIds {
    merge: PagingVerb | 'confirm' | 'hand-back' | 'message' | 'target' | 'refresh' | 'close';
    'merge-text': 'keep' | 'leave';
  }
}

const GIT_AT_WORK = 'Git is at work.';

export function openMerge(intent: MergeFocus['intent']): Handler {
  return whenConnected(
    withSession((scene, selected) => {
      const from = scene.view.focus;
      const { session } = (from.type === 'diff' && recordOf(scene, from.session)) || selected;
      if (intent === 'merge' && !session.worktree)
        return 'It has no worktree to merge. Its work can be committed.';
      return { focus: mergeFocus(session, intent, from) };
    }),
  );
}

function finished(scene: Scene, focus: MergeFocus, typed: string, report: string): Change {
  const isThere = scene.view.focus.type === 'merge' && scene.view.focus.session === focus.session;
  return {
    ...withoutSent(scene.view, draftAbout('commit', focus.session), typed),
    ...(isThere ? { focus: PANE } : {}),
    ...notify('done', report),
  };
}

function refused(scene: Scene, focus: MergeFocus, refusal: string): Change {
  return { ...notify('failed', refusal), ...updateMerge(scene, focus, { ...READ_AGAIN, refusal }) };
}

function afterMerge(
  scene: Scene,
  focus: MergeFocus,
  typed: string,
  { outcome, target, commit }: Merged,
): Change {
  if (outcome === 'conflict')
    return refused(scene, focus, `${target} has moved on, and conflicts. Nothing was done.`);
  const report =
    outcome === 'merged'
      ? `Merged into ${target} as ${shortCommit(commit)}.`
      : `${target} has all of its work already.`;
  return finished(scene, focus, typed, report);
}

/** Names the content and the target that were shown. */
function submit(scene: Scene, focus: MergeFocus, operation: 'commit' | 'merge' | 'hand-back'): ActionResult {
  const { session, preview } = focus;
  const record = recordOf(scene, session);
  if (focus.isSubmitting) return GIT_AT_WORK;
  if (!preview || !record) return 'There is nothing to confirm yet.';
  const hasConflicts = conflictsOf(focus).length > 0;
  const obstacle =
    operation === 'hand-back'
      ? hasConflicts
        ? whyNotDriven(record.session)
        : 'Nothing conflicts.'
      : hasConflicts
        ? 'It conflicts, so it cannot be merged.'
        : obstacleOf(focus, preview);
  const key = draftAbout('commit', session);
  const typed = editorText(draftOf(scene.view, key));
  const params = { session, tree: preview.tree, message: commitMessage(scene.view, focus) };
  const merging = { ...params, into: preview.merge?.target };
  const failed = (later: Scene, reason: string) => refused(later, focus, reason);
  const effects: Record<typeof operation, Effect> = {
    commit: call('work/commit', params, {
      done: (later, { files, commit }) =>
        finished(later, focus, typed, `Committed ${plural(files.length, 'file')} as ${shortCommit(commit)}.`),
      failed,
    }),
    merge: call('work/merge', merging, {
      done: (later, merged) => afterMerge(later, focus, typed, merged),
      failed,
    }),
    'hand-back': call('work/hand-back', merging, {
      done: (later) =>
        finished(later, focus, typed, 'The agent is resolving the conflict. Merge again when it is done.'),
      failed,
    }),
  };
  return (
    whyBusy(record.session) ??
    whyUnseen(scene.view, key) ??
    obstacle ?? { focus: { ...focus, isSubmitting: true, refusal: null }, effect: effects[operation] }
  );
}

const isMerging = ({ view: { focus } }: Scene) => focus.type === 'merge' && focus.intent === 'merge';

const MERGE: ActionGroup = {
  title: 'Commit or merge',
  actions: [
    {
      id: 'merge.confirm',
      keys: ['y'],
      sameKeysAs: 'approval.approve',
      title: 'Commit or merge what is shown',
      hint: (scene) => (isMerging(scene) ? 'merge' : 'commit'),
      caution: 'decision',
      run: whenConnected(withFocus('merge', (scene, focus) => submit(scene, focus, focus.intent))),
    },
    {
      id: 'merge.hand-back',
      keys: ['H'],
      title: 'Hand the conflict to the agent',
      hint: 'hand to the agent',
      caution: 'decision',
      run: whenConnected(withFocus('merge', (scene, focus) => submit(scene, focus, 'hand-back'))),
    },
    {
      id: 'merge.message',
      keys: ['e'],
      title: 'Edit the commit message',
      hint: 'message',
      caution: 'last',
      run: withFocus('merge', ({ view }, focus) => {
        if (!focus.preview?.uncommitted.length || focus.isSubmitting) return 'There is nothing to commit.';
        return {
          ...withDraft(view, draftAbout('commit', focus.session), createEditor(commitMessage(view, focus))),
          focus: { ...focus, writing: { what: 'message' } },
        };
      }),
    },
    {
      id: 'merge.target',
      keys: ['t'],
      title: 'Name the branch to merge into',
      hint: 'target',
      caution: 'last',
      applies: isMerging,
      run: withFocus('merge', (_, focus) =>
        focus.isSubmitting
          ? GIT_AT_WORK
          : { focus: { ...focus, writing: { what: 'target', editor: createEditor(focus.into ?? '') } } },
      ),
    },
    {
      id: 'merge.refresh',
      keys: ['r'],
      sameKeysAs: 'diff.refresh',
      title: 'Look again',
      hint: 'refresh',
      run: withFocus('merge', (_, focus) =>
        focus.isSubmitting ? GIT_AT_WORK : { focus: { ...focus, ...READ_AGAIN, refusal: null } },
      ),
    },
    ...paging('merge'),
    {
      id: 'merge.close',
      keys: ['escape', 'q'],
      title: 'Go back, keeping the message',
      hint: 'back',
      run: withFocus('merge', (_, { from }) => ({ focus: from })),
    },
  ],
};

const MERGE_TEXT: ActionGroup = {
  title: 'Commit message or target',
  actions: [
    {
      id: 'merge-text.keep',
      keys: ['enter'],
      title: 'Back to what would happen, with this message or target',
      hint: 'keep',
      run: withFocus('merge', (_, focus) => {
        if (focus.writing?.what !== 'target') return { focus: { ...focus, writing: null } };
        const into = editorText(focus.writing.editor).trim() || null;
        return { focus: { ...focus, ...READ_AGAIN, into, refusal: null, writing: null } };
      }),
    },
    backKey(
      'merge-text.leave',
      'Go back, keeping the message',
      withFocus('merge', (_, focus) => ({ focus: { ...focus, writing: null } })),
    ),
  ],
};

export const mergePage: Page<'merge'> = {
  keymaps: [
    { groups: [MERGE] },
    { when: (_, { writing }) => writing !== null, groups: [TEXT, MERGE_TEXT], takesText: true },
  ],
  errands: {
    read: (scene, focus) =>
      focus.isLoading && isConnected(scene) ? soon(focus.into, readMerge(focus)) : null,
  },
  body: mergeBody,
  field: mergeField,
  fieldTitle: (_, { writing }) =>
    dockTitle(writing?.what === 'target' ? 'Branch to merge into' : 'Commit message'),
  shown: mergeShown,
  wheel: { moves: 'merge' },
};
