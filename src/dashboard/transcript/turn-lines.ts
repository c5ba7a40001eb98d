/** The rows that stand for a turn in a transcript: what it changed, and that it was rewound. */

import { plural } from '../../model/format.ts';
import type { ChangedFile, PastTurn } from '../../model/past-turn.ts';
import { REWOUND_WORDS } from '../../model/stretches.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { keepEnd, lineWidth, spread } from '../../terminal/wrap.ts';
import { oncePer } from '../core/memo.ts';
import { blank, indent } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { changeCounts } from './diff-lines.ts';
import type { RewoundTurn, TurnChanges } from './entries.ts';
import { summaryRow } from './summary-row.ts';

const NAMED_FILES = 3;
const REWOUND_MARGIN = [span('┊ ', theme.quiet)];

/** An entry is a new object in every frame. Its rows are kept by its turn, so that a stream does not paint them again. */
const laidOut = oncePer((_: PastTurn) => new Map<string, { key: string; lines: readonly Line[] }>());

export function turnLines(entry: RewoundTurn | TurnChanges, width: number): readonly Line[] {
  const { kind, turn, isUnfolded } = entry;
  const key = `${isUnfolded} ${width}`;
  const known = laidOut(turn).get(kind);
  if (known?.key === key) return known.lines;
  const lines = (kind === 'rewound' ? rewoundLines : changesLines)(turn, isUnfolded, width);
  laidOut(turn).set(kind, { key, lines });
  return lines;
}

function rewoundLines({ number, message, rewound }: PastTurn, unfolded: boolean, width: number): Line[] {
  const title = [
    span(`↶ Turn ${number}, ${REWOUND_WORDS[rewound ?? 'both']}`, theme.attention),
    span(message ? `: ${cleanLine(message)}` : '', theme.quiet),
  ];
  return [summaryRow({ title, unfolded }, width)];
}

function changesLines(turn: PastTurn, unfolded: boolean, width: number): Line[] {
  const { number, files, fileCount, rewound } = turn;
  const names = files.slice(0, NAMED_FILES).map(({ path }) => revealLine(path.split('/').at(-1) ?? path));
  const what = fileCount > 0 && fileCount <= NAMED_FILES ? names.join(', ') : plural(fileCount, 'file');
  const sum = (side: 'added' | 'removed') => files.reduce((total, file) => total + file[side], 0);
  const summary = summaryRow(
    {
      title: [span(`± Turn ${number} changed ${what}`, theme.quiet)],
      outcome: rewound === 'files' ? span(REWOUND_WORDS.files, theme.attention) : undefined,
      details:
        fileCount === files.length ? [changeCounts({ added: sum('added'), removed: sum('removed') })] : [],
      unfolded: fileCount > 0 ? unfolded : undefined,
    },
    width,
  );
  if (!unfolded) return [summary];
  const rest = fileCount > files.length ? [[span(`and ${fileCount - files.length} more`, theme.quiet)]] : [];
  return [
    summary,
    ...indent(blank(2), width, (room) => [...files.map((file) => fileRow(file, room)), ...rest]),
  ];
}

const LETTERS = { add: 'A', delete: 'D', update: 'M' };

function fileRow(file: ChangedFile, width: number): Line {
  const counts = changeCounts(file);
  const path = keepEnd(revealLine(file.path), Math.max(2, width - lineWidth(counts) - 3));
  return spread([span(`${LETTERS[file.change]} `, theme.quiet), span(path)], counts, width);
}

/** For the pager and the clipboard. */
export function changesText({ files }: PastTurn): string {
  return files.map(({ change, path }) => `${LETTERS[change]} ${revealLine(path)}`).join('\n');
}

const withMargin = oncePer((lines: readonly Line[]): readonly Line[] =>
  lines.map((line) => [...REWOUND_MARGIN, ...line]),
);

/** Marks every row, since the one that names the turn may be out of sight. */
export function asRewound(width: number, layOut: (room: number) => readonly Line[]): readonly Line[] {
  const room = width - lineWidth(REWOUND_MARGIN);
  return room < 2 ? layOut(width) : withMargin(layOut(room));
}
