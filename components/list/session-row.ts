import { goalFlag, goalRow } from '../../src/dashboard/goals/summary.ts';
import type { ListedSubagent } from '../../src/dashboard/list/rows.ts';
import { agentName } from '../../src/dashboard/session/settings.ts';
import { STATE_WORDS } from '../../src/dashboard/session/states.ts';
import { STATUS_MARKS } from '../../src/dashboard/transcript/summary-row.ts';
import { theme } from '../../src/dashboard/widgets/theme.ts';
import type { SessionRecord } from '../../src/model/overview.ts';
import { cleanLine } from '../../src/terminal/clean.ts';
import { type Line, type Span, span } from '../../src/terminal/styled.ts';
import { fit, lineWidth, spread, truncate } from '../../src/terminal/wrap.ts';
import { activityOf, contextUse, flagsOf, spaced, stateMark } from './session-words.ts';

const ROOMY_WIDTH = 40;
/** A session that takes one line needs this much for its figures and its agent. */
const WIDE_ROW = 70;
/** Holds a name that Reeve has made from a prompt. A longer one pushes the words on. */
const NAME_COLUMN = 24;
/** Fewer cells than the first say nothing. Minor flags leave the words the second. */
const WORDS = { least: 5, wanted: 12 };

export type Cursor = 'active' | 'resting' | null;

export function pointer(cursor: Cursor): Span {
  return span(cursor ? '▸' : ' ', cursor === 'active' ? theme.person : theme.quiet);
}

export function subagentLine(subagent: ListedSubagent, cursor: Cursor, isStale: boolean): Line {
  const mark = STATUS_MARKS[subagent.status];
  return [
    pointer(cursor),
    span('  ↳ ', theme.quiet),
    isStale ? span(mark.text, theme.quiet) : mark,
    span(cleanLine(subagent.name), cursor ? theme.strong : theme.quiet),
  ];
}

interface SessionRow {
  record: SessionRecord;
  age: string;
  /** From a watchdog. */
  warning: string | null;
  /** What it has left running or has scheduled, in words. */
  background: string;
  /** The time by which the goal's budget is judged. It moves by the minute, so that the row is seldom drawn. */
  goalTime: number;
  cursor: Cursor;
  isUnderParent: boolean;
  /** Null while no session is marked. */
  isMarked: boolean | null;
  hasDraft: boolean;
  /** Another session has changed one of its files. */
  overlaps: boolean;
  /** Says so, with the age, if its machine is away and the state is only the last known. */
  stale: string | null;
  spoken: boolean;
  width: number;
  height: number;
}

const laidOut = new WeakMap<SessionRecord, { values: unknown[]; lines: Line[] }>();

/** The name is the last thing to be cut. A row is laid out again only when one of its values has changed. */
export function sessionLines(row: SessionRow): Line[] {
  const values = Object.values(row);
  const known = laidOut.get(row.record);
  if (known?.values.every((value, index) => value === values[index])) return known.lines;
  const lines = row.height === 1 ? [denseLine(row)] : tallLines(row);
  laidOut.set(row.record, { values, lines });
  return lines;
}

function partsOf(row: SessionRow) {
  const { record, cursor, isMarked, stale, spoken, width } = row;
  const { session } = record;
  const mark = stateMark(record, spoken);
  const [marked, unmarked, pinned] = spoken ? ['marked, ', '', ', pinned'] : ['☑ ', '☐ ', ' ★'];
  const box = isMarked ? span(marked, theme.person) : span(unmarked, theme.quiet);
  return {
    lead: [
      pointer(cursor),
      ...(isMarked === null ? [] : [box]),
      ...(row.isUnderParent ? [span(spoken ? 'its child, ' : '└ ', theme.quiet)] : []),
      stale ? span(mark.text, theme.quiet) : mark,
      span(' '),
    ],
    name: [span(cleanLine(session.name), cursor ? theme.strong : undefined)],
    pin: session.pinned ? [span(pinned, theme.person)] : [],
    words: stale
      ? span(`${stale}, was ${STATE_WORDS[session.state]}`, theme.quiet)
      : activityOf(record, row.warning, row.background, width >= (row.height > 1 ? ROOMY_WIDTH : WIDE_ROW)),
    agent: span(cleanLine(agentName(session)), theme.quiet),
    context: contextUse(record),
    age: span(row.age.padStart(4), theme.quiet),
    ...flagsOf(record, row.hasDraft, row.overlaps),
  };
}

function tallLines(row: SessionRow): Line[] {
  const { record, goalTime, width, height } = row;
  const { goal } = record.session;
  const { lead, name, pin, words, agent, context, age, major, minor } = partsOf(row);
  const title = [...lead, ...truncate(name, width - lineWidth([...lead, ...pin])), ...pin];
  const figures = [[agent, context, age], [context, age], [age]].find(
    (line) => lineWidth([...title, ...line]) < width,
  );
  const indent = span((row.isMarked === null ? '   ' : '     ') + (row.isUnderParent ? '  ' : ''));
  const room = width - indent.text.length;
  return [
    spread(title, figures ?? [], width),
    spread([indent, words], [...major, ...minor].flat(), width),
    ...(height > 2 && goal ? [[indent, ...goalRow(goal, Math.max(goalTime, goal.createdAt), room)]] : []),
  ];
}

function denseLine(row: SessionRow): Line {
  const { record, warning, width } = row;
  const { goal } = record.session;
  const { lead, name, pin, words, agent, context, age, major, minor } = partsOf(row);
  const title = [...truncate(name, width - lineWidth([...lead, ...pin, ...(major[0] ?? [])])), ...pin];
  const figures =
    width >= WIDE_ROW ? [span(' '), ...fit([agent], Math.max(8, lineWidth([agent]))), context, age] : [];
  const room = width - lineWidth([...lead, ...title, ...figures]);

  const flags = addWhileFitting([], major, room);
  const lesser = [...(goal && !warning ? [spaced(goalFlag(goal))] : []), ...minor];
  const allFlags = addWhileFitting(flags, lesser, room - 1 - Math.min(WORDS.wanted, lineWidth([words])));
  const left = room - lineWidth(allFlags) - 1;
  // The words stand in a column where that does not cut them short.
  const column = Math.min(NAME_COLUMN, Math.floor(width / 3));
  const padding = Math.max(0, Math.min(column - lineWidth(title), left - WORDS.wanted));
  const said = left >= WORDS.least ? [span(' '.repeat(padding + 1)), words] : [];
  const right = [...allFlags, ...figures];
  return [...fit([...lead, ...title, ...said], width - lineWidth(right)), ...right];
}

function addWhileFitting(start: Line, flags: Line[], room: number): Line {
  const line = [...start];
  for (const flag of flags) if (lineWidth(line) + lineWidth(flag) <= room) line.push(...flag);
  return line;
}
