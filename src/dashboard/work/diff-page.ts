/** The page of the diff, and the keys that lead to a session's work. */

import { span } from '../../terminal/styled.ts';
import { type Action, WATCHING, withSession } from '../core/action.ts';
import { soon } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import { selectedRecord } from '../core/scene.ts';
import { isConnected } from '../machines/machines.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import type { PagingVerb } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';
import { TEXT } from '../writing/text.ts';
import { describeSpot } from './comments.ts';
import { diffBody } from './diff-body.ts';
import { DIFF_CONTROLS } from './diff-controls.ts';
import { DIFF, DIFF_TEXT } from './diff-keys.ts';
import type { SpanVerb } from './diff-span.ts';
import {
  type DiffView,
  diffField,
  diffFocus,
  followComment,
  loadWordComparison,
  readDiff,
} from './diff-view.ts';
import { openMerge } from './merge-page.ts';

declare module '../core/view.ts' {
  interface PageStates {
    diff: { session: string } & DiffView;
  }
  interface ActionIds {
    diff: PagingVerb | Jump | Control | Undoing | SpanVerb | 'open' | 'search' | 'refresh' | 'help' | 'close';
    'diff-text': 'keep' | 'next' | 'previous' | 'leave';
  }
}

type Jump = `${'next' | 'previous'}-${'match' | 'hunk' | 'file'}` | 'right' | 'left' | 'files' | 'open-file';
type Control =
  'comment' | 'edit' | 'steer' | 'follow-up' | 'uncomment' | 'comments' | 'land' | 'merge' | 'commit';
type Undoing = 'discard' | 'discard-file' | 'rewind';

export const WORK_KEYS: Action[] = [
  {
    id: 'diff.open',
    keys: ['d'],
    title: 'Diff: read its work, and comment on it',
    serves: WATCHING,
    hint: (scene) => (selectedRecord(scene)?.session.work?.files.length ? 'diff' : null),
    caution: 'last',
    palette: true,
    run: withSession((_, { session }) => ({ focus: diffFocus(session.id) })),
  },
  {
    id: 'session.merge',
    keys: [],
    title: 'Merge its worktree at once, untested…',
    caution: 'last',
    palette: true,
    run: openMerge('merge'),
  },
  { id: 'session.commit', keys: [], title: 'Commit its work…', palette: true, run: openMerge('commit') },
];

/** `more` are the keys of features that build on the diff. */
export function diffPage(more: readonly Action[]): Page<'diff'> {
  const controls = { ...DIFF_CONTROLS, actions: [...more, ...DIFF_CONTROLS.actions] };
  return {
    ...DIFF_PAGE,
    keymaps: [
      { groups: [controls, DIFF], helpFirst: [DIFF, controls] },
      { when: (_, { writing }) => writing !== null, groups: [TEXT, DIFF_TEXT], takesText: true },
    ],
  };
}

const DIFF_PAGE: Omit<Page<'diff'>, 'keymaps'> = {
  errands: {
    read: (scene, focus) =>
      focus.isLoading && isConnected(scene) ? soon(`${focus.session} ${focus.span}`, readDiff(focus)) : null,
    loadWordComparison: (_, { session, compareWords }) =>
      compareWords ? null : soon(session, loadWordComparison(session)),
  },
  body: (scene) => diffBody(scene) ?? { lines: [] },
  sync: followComment,
  field: diffField,
  fieldTitle: (_, { writing }) =>
    writing?.what === 'comment'
      ? [...dockTitle('Comment on'), span(` ${describeSpot(writing.spot)}`, theme.strong)]
      : dockTitle('Search', { remark: 'this diff' }),
  wheel: { moves: 'diff' },
  keepsLastHint: true,
};
