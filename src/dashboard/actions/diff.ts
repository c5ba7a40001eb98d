/** Reading a diff. What changes anything is in diff-controls.ts. */

import { createEditor } from '../../terminal/editor/editor.ts';
import type { Scene } from '../scene.ts';
import { clamp } from '../steps.ts';
import { PANE } from '../view.ts';
import { commentsOf } from '../work/comments.ts';
import { diffPage } from '../work/diff-page.ts';
import { atMatch, type DiffFocus, diffMatches, diffQuery } from '../work/diff-view.ts';
import type { SheetRow } from '../work/sheet.ts';
import { reachOf } from '../work/sheet-lines.ts';
import { type Action, type Outcome, type Run, whenConnected, withFocus } from './action.ts';
import { openHelp } from './help.ts';
import { motions } from './motions.ts';

function inDiff(holds: (focus: DiffFocus) => boolean) {
  return ({ view: { focus } }: Scene) => focus.type === 'diff' && holds(focus);
}

function move(scene: Scene, distance: number): Outcome {
  const { focus } = scene.view;
  if (focus.type !== 'diff') return {};
  if (focus.part === 'comments') {
    const last = commentsOf(scene.view, focus.session).length - 1;
    return { focus: { ...focus, comment: clamp(Math.min(focus.comment, last) + distance, 0, last) } };
  }
  if (!focus.sheet) return {};
  const { rows, starts } = focus.sheet;
  if (focus.part === 'files') {
    const file = clamp((rows[focus.cursor]?.file ?? 0) + distance, 0, starts.length - 1);
    return jumpTo(focus, starts[file] ?? 0);
  }
  const cursor = clamp(focus.cursor + distance, 0, rows.length - 1);
  const isPaging = Math.abs(distance) > 1 && cursor < rows.length - 1;
  const top = Math.max(0, (diffPage(scene)?.top ?? 0) + (isPaging ? distance : 0));
  return { focus: { ...focus, cursor, top, skipped: 0 } };
}

function jumpTo(focus: DiffFocus, row: number): Outcome {
  return { focus: { ...focus, cursor: row, top: row, skipped: 0 } };
}

function jump(id: string, key: string, kind: SheetRow['kind'], step: -1 | 1): Action {
  return {
    id,
    keys: [key],
    title: `To the ${step > 0 ? 'next' : 'previous'} ${kind}`,
    ...(step > 0 ? { hint: kind } : {}),
    caution: 'harmless',
    isAvailable: inDiff(({ sheet, part }) => part === 'lines' && Boolean(sheet?.rows.length)),
    run: withFocus('diff', (_, focus) => {
      const rows = focus.sheet?.rows ?? [];
      for (let row = focus.cursor + step; rows[row]; row += step) {
        if (rows[row]?.kind === kind) return jumpTo(focus, row);
      }
      return `There is no ${step > 0 ? 'later' : 'earlier'} ${kind}.`;
    }),
  };
}

function stepMatch(step: -1 | 1): Run {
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

function pan(step: -1 | 1): Run {
  return withFocus('diff', (scene, focus) => {
    const { sheet, cursor } = focus;
    const room = diffPage(scene)?.room;
    if (!sheet || !room) return {};
    // Wide characters and escapes take several cells each, and none may be passed over.
    const stride = Math.ceil(reachOf(sheet, room) / 4);
    const skipped = Math.max(0, focus.skipped + step * stride);
    return skipped < (sheet.rows[cursor]?.text.length ?? 0) ? { focus: { ...focus, skipped } } : {};
  });
}

const pageRows = (scene: Scene) => Math.max(1, (diffPage(scene)?.shown ?? 1) - 1);

export const DIFF: Action[] = [
  ...motions('diff', { unit: 'line', page: pageRows, move }),
  { id: 'diff.read-on', keys: ['space'], title: 'Read on', run: (scene) => move(scene, pageRows(scene)) },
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
    run: withFocus('diff', (_, focus) => {
      if (focus.part !== 'lines') return { focus: { ...focus, part: 'lines' } };
      return { focus: diffQuery(focus) === '' ? PANE : { ...focus, search: createEditor() } };
    }),
  },
];

const isSearching = inDiff(({ writing }) => writing?.what === 'search');

export const DIFF_TEXT: Action[] = [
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
];
