import { whyNotDriven } from '../../model/elsewhere.ts';
import { plural } from '../../model/format.ts';
import { whyBusy } from '../../model/session.ts';
import type { Merged } from '../../model/work.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import { type Change, call, type Effect, notify } from '../change.ts';
import { recordOf, type Scene } from '../scene.ts';
import { PANE } from '../view.ts';
import {
  commitMessage,
  conflictsOf,
  type LandingFocus,
  obstacleOf,
  READ_AGAIN,
  updateLanding,
} from '../work/landing.ts';
import { landingPage } from '../work/landing-page.ts';
import { draftAbout, withDraft } from '../writing/drafts.ts';
import { type Action, type Outcome, type Run, whenConnected, withFocus, withSession } from './action.ts';
import { paging } from './paging.ts';

const GIT_AT_WORK = 'Git is at work.';

export function openLanding(intent: LandingFocus['intent']): Run {
  return whenConnected(
    withSession((scene, selected) => {
      const from = scene.view.focus;
      const { id, worktree } = ((from.type === 'diff' && recordOf(scene, from.session)) || selected).session;
      if (intent === 'merge' && !worktree) return 'It has no worktree to merge. Its work can be committed.';
      const needsTarget = intent === 'merge' && worktree?.target === null;
      const writing = needsTarget ? ({ what: 'target', editor: createEditor() } as const) : null;
      return {
        focus: {
          type: 'landing',
          session: id,
          intent,
          into: null,
          refusal: null,
          writing,
          from,
          ...READ_AGAIN,
        },
      };
    }),
  );
}

function landed(scene: Scene, focus: LandingFocus, report: string): Change {
  const isThere = scene.view.focus.type === 'landing' && scene.view.focus.session === focus.session;
  return {
    ...withDraft(scene.view, draftAbout('commit', focus.session), createEditor()),
    ...(isThere ? { focus: PANE } : {}),
    ...notify('done', report),
  };
}

function refused(scene: Scene, focus: LandingFocus, refusal: string): Change {
  return { ...notify('failed', refusal), ...updateLanding(scene, focus, { ...READ_AGAIN, refusal }) };
}

function afterMerge(scene: Scene, focus: LandingFocus, { outcome, target, commit }: Merged): Change {
  if (outcome === 'conflict')
    return refused(scene, focus, `${target} has moved on, and conflicts. Nothing was done.`);
  const report =
    outcome === 'merged'
      ? `Merged into ${target} as ${commit.slice(0, 7)}.`
      : `${target} has all of its work already.`;
  return landed(scene, focus, report);
}

/** Names the content and the target that were shown. */
function submit(scene: Scene, focus: LandingFocus, deed: 'commit' | 'merge' | 'hand-back'): Outcome {
  const { session, landing } = focus;
  const record = recordOf(scene, session);
  if (focus.isSubmitting) return GIT_AT_WORK;
  if (!landing || !record) return 'There is nothing to confirm yet.';
  const hasConflicts = conflictsOf(focus).length > 0;
  const obstacle =
    deed === 'hand-back'
      ? hasConflicts
        ? whyNotDriven(record.session)
        : 'Nothing conflicts.'
      : hasConflicts
        ? 'It conflicts, so it cannot be merged.'
        : obstacleOf(focus, landing);
  const params = { session, tree: landing.tree, message: commitMessage(scene.view, focus) };
  const merging = { ...params, into: landing.merge?.target };
  const failed = (later: Scene, reason: string) => refused(later, focus, reason);
  const effects: Record<typeof deed, Effect> = {
    commit: call('work/commit', params, {
      done: (later, { files, commit }) =>
        landed(later, focus, `Committed ${plural(files.length, 'file')} as ${commit.slice(0, 7)}.`),
      failed,
    }),
    merge: call('work/merge', merging, { done: (later, merged) => afterMerge(later, focus, merged), failed }),
    'hand-back': call('work/hand-back', merging, {
      done: (later) =>
        landed(later, focus, 'The agent is resolving the conflict. Merge again when it is done.'),
      failed,
    }),
  };
  return (
    whyBusy(record.session) ??
    obstacle ?? { focus: { ...focus, isSubmitting: true, refusal: null }, effect: effects[deed] }
  );
}

const isMerging = ({ view: { focus } }: Scene) => focus.type === 'landing' && focus.intent === 'merge';

export const LANDING: Action[] = [
  {
    id: 'landing.confirm',
    keys: ['y'],
    sameKeysAs: 'approval.approve',
    title: 'Commit or merge what is shown',
    hint: (scene) => (isMerging(scene) ? 'merge' : 'commit'),
    caution: 'decision',
    run: whenConnected(withFocus('landing', (scene, focus) => submit(scene, focus, focus.intent))),
  },
  {
    id: 'landing.hand-back',
    keys: ['H'],
    title: 'Hand the conflict to the agent',
    hint: 'hand to the agent',
    caution: 'decision',
    run: whenConnected(withFocus('landing', (scene, focus) => submit(scene, focus, 'hand-back'))),
  },
  {
    id: 'landing.message',
    keys: ['e'],
    title: 'Edit the commit message',
    hint: 'message',
    caution: 'last',
    run: withFocus('landing', ({ view }, focus) => {
      if (!focus.landing?.uncommitted.length || focus.isSubmitting) return 'There is nothing to commit.';
      return {
        ...withDraft(view, draftAbout('commit', focus.session), createEditor(commitMessage(view, focus))),
        focus: { ...focus, writing: { what: 'message' } },
      };
    }),
  },
  {
    id: 'landing.target',
    keys: ['t'],
    title: 'Name the branch to merge into',
    hint: 'target',
    caution: 'last',
    applies: isMerging,
    run: withFocus('landing', (_, focus) =>
      focus.isSubmitting
        ? GIT_AT_WORK
        : { focus: { ...focus, writing: { what: 'target', editor: createEditor(focus.into ?? '') } } },
    ),
  },
  {
    id: 'landing.refresh',
    keys: ['r'],
    sameKeysAs: 'diff.refresh',
    title: 'Look again',
    hint: 'refresh',
    run: withFocus('landing', (_, focus) =>
      focus.isSubmitting ? GIT_AT_WORK : { focus: { ...focus, ...READ_AGAIN, refusal: null } },
    ),
  },
  ...paging({
    name: 'landing',
    page: landingPage,
    scrollTo: ({ view: { focus } }, scroll) =>
      focus.type === 'landing' ? { focus: { ...focus, scroll } } : {},
  }),
  {
    id: 'landing.close',
    keys: ['escape', 'q'],
    title: 'Go back, keeping the message',
    hint: 'back',
    run: withFocus('landing', (_, { from }) => ({ focus: from })),
  },
];

export const LANDING_TEXT: Action[] = [
  {
    id: 'landing-text.keep',
    keys: ['enter'],
    title: 'Back to what would happen, with this message or target',
    hint: 'keep',
    run: withFocus('landing', (_, focus) => {
      if (focus.writing?.what !== 'target') return { focus: { ...focus, writing: null } };
      const into = editorText(focus.writing.editor).trim() || null;
      return { focus: { ...focus, ...READ_AGAIN, into, refusal: null, writing: null } };
    }),
  },
  {
    id: 'landing-text.leave',
    keys: ['escape'],
    title: 'Go back, keeping the message',
    hint: 'back',
    run: withFocus('landing', (_, focus) => ({ focus: { ...focus, writing: null } })),
  },
];
