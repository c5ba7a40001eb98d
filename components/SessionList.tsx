import { memo } from 'react';
import { keyOf } from '../src/dashboard/core/lookup.ts';
import { layoutOf, recordsOf, type Scene } from '../src/dashboard/core/scene.ts';
import { goalFlag, goalRow, isBlocked } from '../src/dashboard/goals/summary.ts';
import { shortSummary } from '../src/dashboard/inbox/inbox.ts';
import { cursorRow, type ListedSubagent, listedRecords, listRows } from '../src/dashboard/list/rows.ts';
import { listWindow } from '../src/dashboard/list/window.ts';
import { staleness } from '../src/dashboard/machines/machines.ts';
import { waitingCount } from '../src/dashboard/pane/outbox-lines.ts';
import { agentName } from '../src/dashboard/session/settings.ts';
import { STATE_MARKS, STATE_WORDS } from '../src/dashboard/session/states.ts';
import { watchdogWarning } from '../src/dashboard/session/watchdogs.ts';
import { STATUS_MARKS } from '../src/dashboard/transcript/summary-row.ts';
import { theme } from '../src/dashboard/widgets/theme.ts';
import { commentsOf } from '../src/dashboard/work/comments.ts';
import { OVERLAP_MARK, overlapsIn, workCounts } from '../src/dashboard/work/summary.ts';
import { draftOf } from '../src/dashboard/writing/drafts.ts';
import { summarizeTasks } from '../src/model/background.ts';
import { formatAge } from '../src/model/format.ts';
import { isWhole, type SessionRecord } from '../src/model/overview.ts';
import { contextPercent } from '../src/model/session.ts';
import { cleanLine, revealLine } from '../src/terminal/clean.ts';
import { editorText } from '../src/terminal/editor/editor.ts';
import { type Line, type Span, span } from '../src/terminal/styled.ts';
import { fit, lineWidth, spread } from '../src/terminal/wrap.ts';
import { Part, Row, Rows } from './Rows.tsx';
import { steady } from './steady.ts';

const MINUTE = 60_000;
const NEARLY_FULL_PERCENT = 80;
/** Narrower rows leave out words that the state's mark already says. */
const ROOMY_WIDTH = 40;
/** A session that takes one row needs this much for its figures and its agent. */
const WIDE_ROW = 60;
/** The agent's name stays for as long as the session's keeps this much. */
const LEAST_NAME_WIDTH = 10;

export const SessionList = steady(function SessionList({ scene }) {
  const { view, now } = scene;
  const { listWidth: width, body } = layoutOf(scene);
  const { heading, heightOf, top, shown } = listWindow(scene);
  const cursor = view.pane === 'list' ? 'active' : 'resting';
  const cursorAt = (index: number) => (top + index === cursorRow(scene) ? cursor : null);
  const headings = heading ? [headingLine(scene, width - 2)] : [];
  const none = isWhole(scene.source.overview) ? 'None matches' : 'None so far';
  const noMatch = [span(`${none}. ${keyOf(scene, 'list.unfilter')} shows all.`, theme.quiet)];
  return (
    <Part width={width} height={body}>
      <Rows lines={shown.length > 0 ? headings : [...headings, noMatch]} width={width} />
      {shown.map(({ record, subagent }, index) =>
        subagent ? (
          <SubagentRow
            key={`${record.session.id} ${subagent.id}`}
            subagent={subagent}
            cursor={cursorAt(index)}
            isStale={staleness(scene, record.session.id) !== null}
            width={width - 1}
          />
        ) : (
          <SessionRow
            key={record.session.id}
            record={record}
            age={formatAge(now - record.session.stateSince)}
            warning={watchdogWarning(record.session, now)}
            background={summarizeTasks(record.session.background ?? [], now)}
            goalTime={record.session.goal ? now - (now % MINUTE) : 0}
            cursor={cursorAt(index)}
            hasDraft={
              editorText(draftOf(view, record.session.id)) !== '' ||
              commentsOf(view, record.session.id).length > 0
            }
            overlaps={overlapsIn(scene).has(record.session)}
            stale={staleness(scene, record.session.id)}
            spoken={scene.spoken}
            width={width - 1}
            height={heightOf({ record, subagent })}
          />
        ),
      )}
    </Part>
  );
});

function headingLine(scene: Scene, width: number): Line {
  const { top, shown } = listWindow(scene);
  const listed = listedRecords(scene).length;
  const filter = cleanLine(editorText(scene.view.filter));
  const title = filter
    ? [span(`/${filter}`, theme.person), span(`  ${listed} of ${recordsOf(scene).length}`, theme.quiet)]
    : [span('Sessions', theme.quiet)];
  const below = listRows(scene).length - top - shown.length;
  const more = [top > 0 && `↑ ${top}`, below > 0 && `↓ ${below}`].filter(Boolean).join('  ');
  return spread(title, [span(more, theme.quiet)], width);
}

type Cursor = 'active' | 'resting' | null;

function pointer(cursor: Cursor): Span {
  return span(cursor ? '▸' : ' ', cursor === 'active' ? theme.person : theme.quiet);
}

interface SubagentRowProps {
  subagent: ListedSubagent;
  cursor: Cursor;
  isStale: boolean;
  width: number;
}

const SubagentRow = memo(function SubagentRow({ subagent, cursor, isStale, width }: SubagentRowProps) {
  const mark = STATUS_MARKS[subagent.status];
  const line = [
    pointer(cursor),
    span('  ↳ ', theme.quiet),
    isStale ? span(mark.text, theme.quiet) : mark,
    span(cleanLine(subagent.name), cursor ? theme.strong : theme.quiet),
  ];
  return <Row line={line} width={width} />;
});

interface SessionRowProps {
  record: SessionRecord;
  age: string;
  /** From a watchdog. */
  warning: string | null;
  /** What it has left running or has scheduled, in words. */
  background: string;
  /** The time by which the goal's budget is judged. It moves by the minute, so that the row is seldom drawn. */
  goalTime: number;
  cursor: Cursor;
  hasDraft: boolean;
  /** Another session has changed one of its files. */
  overlaps: boolean;
  /** Says so, with the age, if its machine is away and the state is only the last known. */
  stale: string | null;
  spoken: boolean;
  width: number;
  height: number;
}

const SessionRow = memo(function SessionRow({
  record,
  age,
  warning,
  background,
  goalTime,
  cursor,
  hasDraft,
  overlaps,
  stale,
  spoken,
  width,
  height,
}: SessionRowProps) {
  const { session } = record;
  const mark = spoken ? span(`${STATE_WORDS[session.state]}:`) : STATE_MARKS[session.state];
  const lead = [pointer(cursor), stale ? span(mark.text, theme.quiet) : mark, span(' ')];
  const name = span(cleanLine(session.name), cursor ? theme.strong : undefined);
  const flags = flagsOf(record, hasDraft, overlaps);
  const figures = [contextUse(record), span(age.padStart(4), theme.quiet)];
  const agent = span(cleanLine(agentName(session)), theme.quiet);
  const activity = stale
    ? span(`${stale}, was ${STATE_WORDS[session.state]}`, theme.quiet)
    : activityOf(record, warning, background, width);
  if (height === 1) {
    const left = [...lead, ...fit([name], Math.min(20, Math.floor(width / 3))), span(' '), activity];
    const marks = [...(session.goal && !warning ? [span(' '), goalFlag(session.goal)] : []), ...flags];
    const essentials = marks.length > 0 || record.requests.length > 0 ? marks : figures;
    const right = width >= WIDE_ROW ? [...marks, span(' '), agent, ...figures] : essentials;
    return <Row line={spread(left, right, width)} width={width} />;
  }
  const fitsAgent = lineWidth([...lead, agent, ...figures]) + LEAST_NAME_WIDTH < width;
  return (
    <>
      <Row line={spread([...lead, name], fitsAgent ? [agent, ...figures] : figures, width)} width={width} />
      <Row line={spread([span('   '), activity], flags, width)} width={width} />
      {height > 2 && session.goal && (
        <Row
          line={[
            span('   '),
            ...goalRow(session.goal, Math.max(goalTime, session.goal.createdAt), width - 3),
          ]}
          width={width}
        />
      )}
    </>
  );
});

function activityOf(record: SessionRecord, warning: string | null, background: string, width: number): Span {
  const { session, requests } = record;
  const [request] = requests;
  if (request) {
    const summary = revealLine(shortSummary(request, session.cwd));
    return span(width >= ROOMY_WIDTH ? summary : summary.replace(/^wants to /, ''), theme.attention);
  }
  if (warning && session.state !== 'stopped') return span(warning, theme.attention);
  if (isBlocked(record)) return span(cleanLine(session.goal?.reason ?? session.activity), theme.attention);
  if (session.state === 'failed') return span(cleanLine(session.failure ?? 'failed'), theme.bad);
  if (session.turn?.phase === 'interrupting') return span('interrupting', theme.quiet);
  if (session.state === 'stopped') return span('stopped', theme.quiet);
  // The row names the goal's state already.
  const text = (session.activityCause === 'goal' && session.goal?.reason) || session.activity;
  const latest = cleanLine(text) || session.state;
  return background && session.state === 'idle'
    ? span(`${background} · ${latest}`, theme.working)
    : span(latest, theme.quiet);
}

function flagsOf({ session, outbox, requests }: SessionRecord, hasDraft: boolean, overlaps: boolean): Span[] {
  const waiting = waitingCount(outbox);
  const queued = outbox.filter(({ delivery }) => delivery === 'queued').length;
  const tasks = session.background?.length ?? 0;
  const flags = [
    requests.length > 1 && span(`+${requests.length - 1}`, theme.attention),
    waiting && span(waiting, { ...theme.attention, ...theme.strong }),
    !waiting && requests.length === 0 && queued > 0 && span(`${queued} queued`, theme.quiet),
    session.state !== 'idle' && tasks > 0 && span(`&${tasks}`, theme.working),
    hasDraft && span('draft', theme.person),
    session.unread && span('new', theme.strong),
    session.elsewhere && span('elsewhere', theme.quiet),
    Boolean(session.pullRequests?.length) && span('PR', theme.code),
    overlaps && OVERLAP_MARK,
    ...workCounts(session),
  ];
  return flags.flatMap((flag) => (flag ? [span(' '), flag] : []));
}

function contextUse({ session: { context } }: SessionRecord): Span {
  const percent = context && contextPercent(context);
  const style = percent !== null && percent >= NEARLY_FULL_PERCENT ? theme.attention : theme.quiet;
  return span((percent === null ? '' : `${percent}%`).padStart(5), style);
}
