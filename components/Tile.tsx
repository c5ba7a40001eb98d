import { memo } from 'react';
import { inside } from '../src/dashboard/core/layout.ts';
import { type Content, contentFor } from '../src/dashboard/pane/content.ts';
import { STATE_WORDS } from '../src/dashboard/session/states.ts';
import { FOLLOWING } from '../src/dashboard/transcript/reading.ts';
import { windowAt } from '../src/dashboard/transcript/scroll.ts';
import { tileRequestLines } from '../src/dashboard/wall/lines.ts';
import { theme } from '../src/dashboard/widgets/theme.ts';
import type { Item } from '../src/model/item.ts';
import type { SessionRecord } from '../src/model/overview.ts';
import type { PastTurn } from '../src/model/past-turn.ts';
import { cleanLine } from '../src/terminal/clean.ts';
import { type Line, span } from '../src/terminal/styled.ts';
import { lineWidth } from '../src/terminal/wrap.ts';
import { activityOf, flagsOf, stateMark } from './list/session-words.ts';
import { Part, Rows, Rule } from './Rows.tsx';

interface Props {
  record: SessionRecord;
  /** Undefined while they load. */
  items: readonly Item[] | undefined;
  turns: ReadonlyMap<string, PastTurn>;
  /** Only there to have code drawn again once it can be coloured. */
  languages: number;
  age: string;
  warning: string | null;
  stale: string | null;
  hasCursor: boolean;
  spoken: boolean;
  columns: number;
  rows: number;
}

const BLANK: Line = [];
/** The dashes and spaces around a rule's title and note. */
const RULE_COLUMNS = 7;
const STEPS_IN_A_TILE = 5;

/** One session on the wall: its state, the end of its transcript, and what it asks. */
export const Tile = memo(function Tile(props: Props) {
  const { columns, rows } = props;
  const foot = footLines(props).slice(0, rows - 1);
  const height = rows - 1 - foot.length;
  return (
    <>
      <Rule title={withFlags(title(props), props)} note={note(props)} width={columns} />
      <Part width={columns} height={height}>
        {lastRows(props, height)}
      </Part>
      <Rows lines={foot} width={columns} />
    </>
  );
});

function title({ record, hasCursor, stale, spoken }: Props): Line {
  const mark = stateMark(record, spoken);
  return [
    span(hasCursor ? '▸' : '', theme.person),
    stale ? span(mark.text, theme.quiet) : mark,
    span(' '),
    span(cleanLine(record.session.name), hasCursor ? { ...theme.person, inverse: true } : theme.strong),
  ];
}

/** They say why a session at rest is on the wall. Those that fit follow the name. */
function withFlags(name: Line, props: Props): Line {
  const { major, minor } = flagsOf(props.record, false, false);
  const room = props.columns - RULE_COLUMNS - lineWidth(note(props));
  const add = (line: Line, flag: Line) => (lineWidth([...line, ...flag]) <= room ? [...line, ...flag] : line);
  return [...major, ...minor].reduce(add, name);
}

function note({ record: { session }, stale, age }: Props): Line {
  const state = session.archived ? 'archived' : STATE_WORDS[session.state];
  return [span(stale ?? (age === 'now' ? state : `${state} ${age}`), theme.quiet)];
}

function footLines({ record, warning, columns, rows }: Props): Line[] {
  if (record.requests.length > 0) return tileRequestLines(record, inside(columns), Math.floor(rows / 2));
  const activity = activityOf(record, warning, '', true);
  // What a row of the list says quietly, the title and the transcript say already.
  return activity.style === theme.quiet ? [] : [[activity]];
}

function lastRows({ record, items, turns, stale, columns }: Props, height: number) {
  if (!items) return <Rows lines={[[span(stale ? '' : 'Loading…', theme.quiet)]]} width={columns} />;
  const content = contentFor({ record, items, turns, reading: FOLLOWING, width: inside(columns), height });
  const last = items.at(-1);
  const spare = last?.kind === 'text' && last.status === 'running' ? spareRows(content) : 0;
  // A tile has few rows, so none goes to the space between items.
  const { rows } = windowAt({ ...content, height: height - spare, isSpaced: () => false }, null);
  return <Rows lines={rows.map(({ text }) => text ?? BLANK)} width={columns} />;
}

/** A terminal scrolls only whole rows, so a tile that moves is sent again whole. It moves seldom, by a few rows. */
function spareRows({ items, height, linesOf }: Content): number {
  const step = Math.max(1, Math.floor(height / STEPS_IN_A_TILE));
  return step - 1 - ((linesOf(items.length - 1).length + step - 1) % step);
}
