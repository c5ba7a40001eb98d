/** The keys that read the diff. What changes anything is in diff-controls.ts. */

import { createEditor } from '../../terminal/editor/editor.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  type Handler,
  WATCHING,
  withFocus,
} from '../core/action.ts';
import type { Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import type { ActionId } from '../core/view.ts';
import { openHelp } from '../help/help-page.ts';
import { whenConnected } from '../machines/machines.ts';
import { motions } from '../widgets/motions.ts';
import { commentsOf } from './comments.ts';
import { diffBody } from './diff-body.ts';
import { markSeen, SPAN_KEYS } from './diff-span.ts';
import { atMatch, type DiffFocus, diffMatches, diffQuery } from './diff-view.ts';
import type { FlatRow } from './flat-diff.ts';
import { reachOf } from './row-lines.ts';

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

export const DIFF: ActionGroup = {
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

export const DIFF_TEXT: ActionGroup = {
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
