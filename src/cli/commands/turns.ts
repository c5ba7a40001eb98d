import type { Command } from 'commander';
import { describeFew, formatMoment } from '../../model/format.ts';
import type { PastTurn } from '../../model/past-turn.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { graphemes } from '../../terminal/width.ts';
import { define, printing, withSession } from '../core/command.ts';
import type { Printout } from '../core/output.ts';
import { table } from '../core/table.ts';

const MESSAGE_WIDTH = 40;
const REWOUND = { both: 'rewound', files: 'files rewound', conversation: 'conversation rewound' };

export function addTurns(program: Command): void {
  define(program, {
    usage: 'turns <session>',
    summary: "list a session's turns, and the files that each has changed",
    example: 'reeve turns fix-login && reeve diff fix-login --turn 2',
  }).action(printing(list));
}

function list(name: string): Promise<Printout> {
  return withSession(name, async (source, { session }) => {
    const turns = await source.call('turn/list', { session: session.id });
    const rows = turns.map((turn) => [
      `${turn.number}`,
      formatMoment(turn.at),
      messageOf(turn),
      outcomeOf(turn),
    ]);
    const text =
      rows.length > 0 ? table([['TURN', 'BEGAN', 'MESSAGE', 'CHANGED'], ...rows]) : 'It has had no turn yet.';
    return { json: turns.map(turnJson), text };
  });
}

function turnJson({
  number,
  id,
  message,
  at,
  files,
  fileCount,
  isRunning,
  rewound,
  whyNoCheckpoint,
}: PastTurn) {
  return {
    turn: number,
    id,
    message,
    at,
    files: files.map(({ path }) => path),
    fileCount,
    running: isRunning,
    rewound,
    whyNoCheckpoint,
  };
}

function messageOf({ message }: PastTurn): string {
  const letters = graphemes(cleanLine(message).trim() || '(begun by the agent)');
  return letters.length > MESSAGE_WIDTH
    ? `${letters.slice(0, MESSAGE_WIDTH - 1).join('')}…`
    : letters.join('');
}

function outcomeOf(turn: PastTurn): string {
  const mark = turn.isRunning ? 'running' : turn.rewound && REWOUND[turn.rewound];
  return [mark && `(${mark})`, changesOf(turn)].filter(Boolean).join(' ');
}

function changesOf({ files, fileCount, isRunning, whyNoCheckpoint }: PastTurn): string {
  if (whyNoCheckpoint) return `No checkpoints: ${whyNoCheckpoint}`;
  if (fileCount === 0) return isRunning ? '' : 'nothing';
  if (fileCount > files.length) return `${fileCount} files`;
  return revealLine(
    describeFew(files.map(({ path, change }) => (change === 'delete' ? `${path} (deleted)` : path))),
  );
}
