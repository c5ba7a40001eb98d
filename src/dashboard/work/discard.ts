/** Taking back a file or a hunk of the diff. The supervisor does nothing if the file is no longer as it was shown. */

import { whyNotDriven } from '../../model/elsewhere.ts';
import { fileChange } from '../../model/file-change.ts';
import type { DiffFile } from '../../model/work.ts';
import { revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { truncate, wrap, wrapExact } from '../../terminal/wrap.ts';
import { confirm } from '../confirm/confirm-page.ts';
import { type Action, type Handler, withFocus } from '../core/action.ts';
import { call, notify } from '../core/change.ts';
import { actionNamed } from '../core/lookup.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { whenConnected } from '../machines/machines.ts';
import { changeCounts, parseHunks, SIGN_STYLES } from '../transcript/diff-lines.ts';
import { undoAdvice } from '../turns/undo-advice.ts';
import { theme } from '../widgets/theme.ts';
import { type DiffFocus, updateDiff } from './diff-view.ts';
import { type FlatDiff, pathOf } from './flat-diff.ts';
import { fileTitle } from './row-lines.ts';

const QUOTED_LINES = 4;
const OUTCOMES = {
  add: 'The file is deleted.',
  delete: 'The file comes back.',
  update: 'All of these changes to it are taken back.',
};

/** With its `@@` line. Undefined at a file's name. */
function hunkAt({ rows, starts }: FlatDiff, cursor: number, file: DiffFile): string | undefined {
  const start = starts[rows[cursor]?.file ?? 0];
  const count = rows.slice(start, cursor + 1).filter(({ kind }) => kind === 'hunk').length;
  return file.diff.split(/(?<=\n)(?=@@ -\d)/)[count - 1];
}

function consequence(scene: Scene, file: DiffFile, hunk: string | undefined, width: number): Line[] {
  const counts = changeCounts(hunk === undefined ? file : fileChange({ ...file, diff: hunk }));
  const quoted = parseHunks(hunk ?? '')
    .flatMap((row) => (row.kind === 'line' && row.sign !== ' ' ? row : []))
    .slice(0, Math.min(QUOTED_LINES, Math.floor(scene.size.rows / 6)))
    .map(({ sign, text }) => {
      const line = `${sign === '-' ? '−' : sign} ${revealLine(text.trim().slice(0, width))}`;
      return truncate([span(line, SIGN_STYLES[sign])], width);
    });
  const outcome = hunk === undefined ? `${OUTCOMES[file.change]} ` : '';
  return [
    ...wrapExact([span(`${fileTitle(file)} `, theme.strong), ...counts], width),
    ...quoted,
    ...wrap([span(`${outcome}The agent is told, and you can undo it.`)], width),
  ];
}

function discard(focus: DiffFocus, file: DiffFile, hunk: string | undefined) {
  const { session, span: shownSpan } = focus;
  const path = pathOf(file);
  const stays = typeof shownSpan === 'number' ? ' This diff keeps it, as what the turn did.' : '';
  const readAgain = (scene: Scene) => updateDiff(scene, session, (diff) => ({ ...diff, isLoading: true }));
  const done = (scene: Scene) => ({
    ...readAgain(scene),
    ...notify(
      'done',
      `Discarded ${hunk === undefined ? '' : 'a hunk of '}${revealLine(path)}.${stays} ${undoAdvice(scene)}`,
    ),
  });
  const params = { session, span: shownSpan, path, shown: file.diff, hunk };
  return { effect: call('rewind/discard', params, { done, failed: readAgain }) };
}

function askToDiscard(unit: 'hunk' | 'file'): Handler {
  return whenConnected(
    withFocus('diff', (scene, focus) => {
      const { session, flat, cursor, part } = focus;
      const record = recordOf(scene, session);
      const file = flat?.files[flat.rows[cursor]?.file ?? -1];
      if (!flat || !file || !record || part === 'comments') return 'There is nothing here to discard.';
      // The one hunk of a new or deleted file is that file.
      const isPart = unit === 'hunk' && part === 'lines' && file.change === 'update';
      const hunk = isPart ? hunkAt(flat, cursor, file) : undefined;
      return (
        whyNotDriven(record.session) ??
        confirm({
          answer: 'discard',
          session,
          from: focus,
          question: () => `Discard this ${hunk === undefined ? 'file' : 'hunk'}?`,
          lines: (now, width) => consequence(now, file, hunk, Math.max(1, width)),
          act: () => discard(focus, file, hunk),
        })
      );
    }),
  );
}

export const TAKING_BACK_KEYS: Action[] = [
  {
    id: 'diff.discard',
    keys: ['x'],
    spareKeys: ['delete', 'f9'],
    title: 'Discard this hunk, or at its name the file…',
    hint: 'discard',
    isAvailable: ({ view: { focus } }) =>
      focus.type === 'diff' && focus.part !== 'comments' && Boolean(focus.flat?.files.length),
    run: askToDiscard('hunk'),
  },
  {
    id: 'diff.discard-file',
    keys: ['X'],
    spareKeys: ['f10'],
    title: 'Discard all changes to this file…',
    run: askToDiscard('file'),
  },
  {
    id: 'diff.rewind',
    keys: ['z'],
    spareKeys: ['Z', 'f4'],
    title: 'Rewind, or undo a discard…',
    hint: ({ view: { focus } }) =>
      focus.type === 'diff' && typeof focus.span === 'number' ? 'rewind' : null,
    caution: 'last',
    run: (scene, key) => actionNamed(scene, 'rewind.open')?.run(scene, key) ?? {},
  },
];
