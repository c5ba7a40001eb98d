/** The diff, and the keys that read it. What changes anything is in diff-controls.ts. */

import { createEditor } from '../../terminal/editor/editor.ts';
import { span } from '../../terminal/styled.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  type Handler,
  WATCHING,
  withFocus,
  withSession,
} from '../core/action.ts';
import { soon } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import { type Scene, selectedRecord } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import type { ActionId } from '../core/view.ts';
import { openHelp } from '../help/help-page.ts';
import { isConnected, whenConnected } from '../machines/machines.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { motions, type PagingVerb } from '../widgets/motions.ts';
import { theme } from '../widgets/theme.ts';
import { TEXT } from '../writing/text.ts';
import { commentsOf, describeSpot } from './comments.ts';
import { diffBody } from './diff-body.ts';
import { DIFF_CONTROLS } from './diff-controls.ts';
import { markSeen, SPAN_KEYS, type SpanVerb } from './diff-span.ts';
import {
  atMatch,
  type DiffFocus,
  type DiffView,
  diffField,
  diffFocus,
  diffMatches,
  diffQuery,
  followComment,
  loadWordComparison,
  readDiff,
} from './diff-view.ts';
import type { FlatRow } from './flat-diff.ts';
import { openMerge } from './merge-page.ts';
import { reachOf } from './row-lines.ts';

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

function inDiff(holds: (focus: DiffFocus) => boolean) {
  return ({ view: { focus } }: Scene) => focus.type === 'diff' && holds(focus);
}

function move(scene: Scene, distance: number): ActionResult {
  const { focus } = scene.view;
  if (focus.type !== 'diff') return {};
  if (focus.part === 'comments') {
    const last = commentsOf(scene.view, focus.session).length - 1;
    return { focus: { ...focus, comment: clamp(Math.min(focus.comment, last) + distance, 0, last) } };
  }
  if (!focus.flat) return {};
  const { rows, starts } = focus.flat;
  if (focus.part === 'files') {
    const file = clamp((rows[focus.cursor]?.file ?? 0) + distance, 0, starts.length - 1);
    return jumpTo(focus, starts[file] ?? 0);
  }
  const cursor = clamp(focus.cursor + distance, 0, rows.length - 1);
  const isPaging = Math.abs(distance) > 1 && cursor < rows.length - 1;
  const top = Math.max(0, (diffBody(scene)?.top ?? 0) + (isPaging ? distance : 0));
  return { focus: { ...focus, cursor, top, skipped: 0 } };
}

function jumpTo(focus: DiffFocus, row: number): ActionResult {
  return { focus: { ...focus, cursor: row, top: row, skipped: 0 } };
}

function jump(id: ActionId, key: string, kind: FlatRow['kind'], step: -1 | 1): Action {
  return {
    id,
    keys: [key],
    title: `To the ${step > 0 ? 'next' : 'previous'} ${kind}`,
    ...(step > 0 ? { hint: kind } : {}),
    caution: 'harmless',
    isAvailable: inDiff(({ flat, part }) => part === 'lines' && Boolean(flat?.rows.length)),
    run: withFocus('diff', (_, focus) => {
      const rows = focus.flat?.rows ?? [];
      for (let row = focus.cursor + step; rows[row]; row += step) {
        if (rows[row]?.kind === kind) return jumpTo(focus, row);
      }
      return `There is no ${step > 0 ? 'later' : 'earlier'} ${kind}.`;
    }),
  };
}

function stepMatch(step: -1 | 1): Handler {
  return withFocus('diff', (_, focus) => {
    const matches = diffMatches(focus);
    const row =
      step > 0
        ? (matches.find((match) => match > focus.cursor) ?? matches[0])
        : (matches.findLast((match) => match < focus.cursor) ?? matches.at(-1));
    if (row !== undefined) return { focus: atMatch(focus, row) };
    return diffQuery(focus) === '' ? 'Nothing is being searched for.' : 'Nothing matches.';
  });
}

function pan(step: -1 | 1): Handler {
  return withFocus('diff', (scene, focus) => {
    const { flat, cursor } = focus;
    const room = diffBody(scene)?.room;
    if (!flat || !room) return {};
    // Wide characters and escapes take several cells each, and none may be passed over.
    const stride = Math.ceil(reachOf(flat, room) / 4);
    const skipped = Math.max(0, focus.skipped + step * stride);
    return skipped < (flat.rows[cursor]?.text.length ?? 0) ? { focus: { ...focus, skipped } } : {};
  });
}

const screenful = (scene: Scene) => Math.max(1, (diffBody(scene)?.shown ?? 1) - 1);

const DIFF: ActionGroup = {
  title: 'Diff',
  serves: WATCHING,
  actions: [
    ...motions('diff', { unit: 'line', screenful, move }),
    { id: 'diff.read-on', keys: ['space'], title: 'Read on', run: (scene) => move(scene, screenful(scene)) },
    {
      id: 'diff.next-match',
      keys: ['n'],
      title: 'To the next match',
      hint: 'next match',
      caution: 'harmless',
      run: stepMatch(1),
    },
    {
      id: 'diff.previous-match',
      keys: ['N'],
      title: 'To the previous match',
      caution: 'harmless',
      run: stepMatch(-1),
    },
    {
      id: 'diff.files',
      keys: ['tab'],
      title: 'Switch between the lines and the list of files',
      hint: (scene) => (inDiff(({ part }) => part === 'lines')(scene) ? 'files' : 'lines'),
      run: withFocus('diff', (_, focus) => ({
        focus: { ...focus, part: focus.part === 'lines' ? 'files' : 'lines' },
      })),
    },
    {
      id: 'diff.open-file',
      keys: ['enter'],
      title: 'In the list of files: read this one',
      applies: inDiff(({ part }) => part === 'files'),
      run: withFocus('diff', (_, focus) => ({ focus: { ...focus, part: 'lines' } })),
    },
    ...SPAN_KEYS,
    jump('diff.next-hunk', ']', 'hunk', 1),
    jump('diff.previous-hunk', '[', 'hunk', -1),
    jump('diff.next-file', '}', 'file', 1),
    jump('diff.previous-file', '{', 'file', -1),
    { id: 'diff.right', keys: ['right'], title: 'Further along a very long line', run: pan(1) },
    { id: 'diff.left', keys: ['left'], title: 'Back along a very long line', run: pan(-1) },
    {
      id: 'diff.search',
      keys: ['/'],
      title: 'Search the diff',
      hint: 'search',
      run: withFocus('diff', (_, focus) => ({
        focus: {
          ...focus,
          part: 'lines',
          search: createEditor(),
          writing: { what: 'search', from: focus.cursor },
        },
      })),
    },
    {
      id: 'diff.refresh',
      keys: ['r'],
      title: 'Read the diff again',
      hint: 'refresh',
      run: whenConnected(withFocus('diff', (_, focus) => ({ focus: { ...focus, isLoading: true } }))),
    },
    {
      id: 'diff.help',
      keys: ['?'],
      sameKeysAs: 'help.open',
      title: 'Show the keys',
      hint: 'help',
      run: openHelp,
    },
    {
      id: 'diff.close',
      keys: ['escape', 'q'],
      title: 'Back to the lines; else end the search; else close, keeping the comments',
      hint: 'back',
      run: withFocus('diff', (scene, focus) => {
        if (focus.part !== 'lines') return { focus: { ...focus, part: 'lines' } };
        if (diffQuery(focus) !== '') return { focus: { ...focus, search: createEditor() } };
        return { focus: focus.from, effect: markSeen(scene, focus) };
      }),
    },
  ],
};

const isSearching = inDiff(({ writing }) => writing?.what === 'search');

const DIFF_TEXT: ActionGroup = {
  title: 'Comment or search in a diff',
  serves: WATCHING,
  actions: [
    {
      id: 'diff-text.keep',
      keys: ['enter'],
      title: 'Keep the comment or the search',
      hint: 'keep',
      run: withFocus('diff', (_, focus) => ({ focus: { ...focus, writing: null } })),
    },
    {
      id: 'diff-text.next',
      keys: ['down'],
      title: 'To the next match',
      applies: isSearching,
      run: stepMatch(1),
    },
    {
      id: 'diff-text.previous',
      keys: ['up'],
      title: 'To the previous match',
      applies: isSearching,
      run: stepMatch(-1),
    },
    {
      id: 'diff-text.leave',
      keys: ['escape'],
      title: 'Keep the comment, or end the search',
      hint: 'back',
      run: withFocus('diff', (scene, focus) => ({
        focus: { ...focus, writing: null, search: isSearching(scene) ? createEditor() : focus.search },
      })),
    },
  ],
};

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
