/** From the diff to the person's editor, and back. */
import type { FileLine } from '../../model/person-command.ts';
import { describeError } from '../../model/problem.ts';
import { type Action, withFocus } from '../core/action.ts';
import { type Effect, notify } from '../core/change.ts';
import { whenConnected } from '../machines/machines.ts';
import { updateDiff } from './diff-view.ts';
import { type CodeRow, type FlatDiff, pathOf } from './flat-diff.ts';

export const EDIT_LINE: Action = {
  id: 'diff.edit',
  keys: ['e'],
  spareKeys: ['ctrl+g'],
  title: 'Open this line in $EDITOR',
  hint: 'editor',
  caution: 'alone',
  applies: ({ view: { focus } }) => focus.type === 'diff' && focus.part !== 'comments',
  run: whenConnected(
    withFocus('diff', (_, { session, flat, cursor }) => {
      const row = flat?.rows[cursor];
      const file = row && flat?.files[row.file];
      if (!flat || !file) return 'There is no file here.';
      if (file.change === 'delete') return 'This file is deleted, so there is nothing to open.';
      return { effect: edit(session, { path: pathOf(file), line: lineAt(flat, cursor) }) };
    }),
  ),
};

/** Where a row is in the file as it is now. A heading stands for the first change below it. */
function lineAt({ rows }: FlatDiff, cursor: number): number {
  const { file, kind } = rows[cursor] ?? {};
  const lines = (from: number, to?: number) =>
    rows.slice(from, to).filter((row): row is CodeRow => row.kind === 'line' && row.file === file);
  const below = lines(cursor);
  const start = kind === 'line' ? 0 : below.findIndex(({ sign }) => sign !== ' ');
  // A removed line has its old number, so a neighbour that is still there stands in.
  const isThere = ({ sign }: CodeRow) => sign !== '-';
  const row = below.slice(start).find(isThere) ?? lines(0).findLast(isThere);
  return row?.number ?? 1;
}

/** An editor that fails may still have saved. */
function edit(session: string, at: FileLine): Effect {
  return async ({ outside }) => {
    const failure = await outside.editFile(session, at).then(
      () => ({}),
      (error) => notify('failed', describeError(error)),
    );
    return (scene) => ({
      ...updateDiff(scene, session, (focus) => ({ ...focus, isLoading: true })),
      ...failure,
    });
  };
}
