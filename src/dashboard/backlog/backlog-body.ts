/** Each backlog's counts and spending, its tasks with what they wait for, and all about the one under the cursor. */

import { type BacklogStatus, TaskState, type TaskStatus } from '../../model/backlog.ts';
import {
  describeFew,
  formatCost,
  formatCostOf,
  formatTokens,
  formatTotal,
  shortCommit,
} from '../../model/format.ts';
import { qualified } from '../../model/host.ts';
import { totalOf } from '../../model/spending.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { joined, type Line, type Span, span } from '../../terminal/styled.ts';
import { fit, lineWidth, truncate, wrap } from '../../terminal/wrap.ts';
import { inside } from '../core/layout.ts';
import { keyOf, withAdvice } from '../core/lookup.ts';
import { oncePer } from '../core/memo.ts';
import type { Body, Heading } from '../core/page.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import { clamp } from '../core/steps.ts';
import { NEARLY_SPENT } from '../goals/summary.ts';
import { hasHosts, machineName, machinesOf, staleness, whyAway } from '../machines/machines.ts';
import { needYou } from '../session/states.ts';
import { marker } from '../widgets/indent.ts';
import { DOT, theme } from '../widgets/theme.ts';
import { type BacklogRow, backlogListing, type PlacedBacklog, type TaskRow, taskAtCursor } from './tasks.ts';

const MARKS: Record<TaskState, Span> = {
  waiting: span('○', theme.quiet),
  working: span('●', theme.working),
  'needs-you': span('◆', theme.attention),
  landing: span('●', theme.working),
  done: span('✓', theme.good),
  failed: span('✗', theme.bad),
  skipped: span('–', theme.attention),
  cancelled: span('■', theme.quiet),
};

/** Where the line is cut, the least pressing go. */
const PRESSING: TaskState[] = ['needs-you', 'failed', 'working', 'landing'];
const COUNTED = [...new Set([...PRESSING, ...TaskState.options])];
const LANDS = { merge: 'lands', pr: 'opens a pull request', none: 'does not land' };
const HEADING_ROWS = 2;
const MOST_DETAIL_ROWS = 7;

export function backlogBody(scene: Scene): Body {
  const width = inside(scene.size.columns);
  const { body } = layoutOf(scene);
  const { rows, tasks } = backlogListing(scene);
  const current = taskAtCursor(scene) ?? tasks.at(-1);
  const gaps = whatIsMissing(scene, width).slice(0, current ? Math.floor(body / 4) : body);
  if (!current)
    return { lines: [[span('Backlog', theme.strong)], ...gaps, ...emptyLines(scene, width)].slice(0, body) };

  const detailRows = body < 9 ? 0 : Math.min(MOST_DETAIL_ROWS, Math.floor(body * 0.36));
  const height = body - gaps.length - detailRows;
  const top = clamp(rows.indexOf(current) - Math.floor(height / 2), 0, rows.length - height);
  const shown = withHeading(rows.slice(top, top + height));
  const list = shown.map((row) => truncate(rowLine(scene, row, row === current, width), width));
  const place = `${tasks.indexOf(current) + 1} of ${tasks.length}`;
  const detail = detailLines(scene, current, place, width).slice(0, detailRows);
  const blank = Array.from({ length: height - list.length }, (): Line => []);
  return {
    lines: [...gaps, ...list, ...blank, ...detail],
    top,
    below: rows.length - top - shown.length,
    height,
  };
}

/** A heading that has scrolled off stays above its tasks. The cursor is further down then. */
function withHeading(shown: BacklogRow[]): BacklogRow[] {
  const [first] = shown;
  const next = shown[HEADING_ROWS];
  if (!next || first?.type === 'name' || next.type !== 'task' || shown.length < 2 * HEADING_ROWS)
    return shown;
  return [{ ...next, type: 'name' }, { ...next, type: 'spending' }, ...shown.slice(HEADING_ROWS)];
}

function whatIsMissing(scene: Scene, width: number): Line[] {
  return machinesOf(scene).flatMap(({ name }) => {
    const answer = scene.view.backlogs.get(name)?.answer;
    if (Array.isArray(answer)) return [];
    const looking = hasHosts(scene) ? `Asking ${machineName(name)}…` : 'Loading…';
    const why = answer ?? whyAway(scene, name);
    return wrap([why ? span(cleanLine(why), theme.attention) : span(cleanLine(looking), theme.quiet)], width);
  });
}

function emptyLines(scene: Scene, width: number): Line[] {
  if (![...scene.view.backlogs.values()].some(({ answer }) => Array.isArray(answer))) return [];
  const ways = withAdvice(
    scene,
    withAdvice(scene, 'No tasks yet', 'backlog.add', 'adds one'),
    'backlog.load',
    'loads a file',
  );
  const what =
    'A task waits for its turn, works in a worktree of its own without asking you, and can land by itself.';
  return [...wrap([span(ways)], width), ...wrap([span(what, theme.quiet)], width)];
}

const figuresOf = oncePer(({ tasks }: BacklogStatus) => ({
  longestId: tasks.reduce((most, { id }) => Math.max(most, id.length), 0),
  counts: COUNTED.map((state) => ({
    state,
    count: tasks.filter((task) => task.state === state).length,
  })).filter(({ count }) => count > 0),
}));

function rowLine(scene: Scene, row: BacklogRow, hasCursor: boolean, width: number): Line {
  if (row.type !== 'task')
    return row.type === 'name' ? nameLine(scene, row, width) : spendingLine(row.backlog);
  const { task, backlog } = row;
  const id = span(cleanLine(task.id), hasCursor ? theme.strong : undefined);
  const column = Math.min(figuresOf(backlog).longestId, Math.floor(width * 0.36));
  const { style } = MARKS[task.state];
  const name = scene.spoken ? [id, span(':')] : [MARKS[task.state], span(' '), ...fit([id], column)];
  const isCalm = !['needs-you', 'failed', 'skipped'].includes(task.state);
  return [marker(hasCursor), ...name, span(`  ${standingOf(scene, task)}`, isCalm ? theme.quiet : style)];
}

function nameLine(scene: Scene, { machine, backlog }: PlacedBacklog, width: number): Line {
  const parent = backlog.parent && (recordOf(scene, backlog.parent)?.session.name ?? 'a session');
  const name = parent ? `Children of ${parent}` : `Backlog ${qualified(machine, backlog.id)}`;
  const stale = staleness(scene, qualified(machine, ''));
  const title = [
    span(`${cleanLine(name)}  `, theme.strong),
    span(stale ? `${stale}  ` : '', theme.attention),
  ];
  const { counts } = figuresOf(backlog);
  const inWords = counts.map(({ state, count }) =>
    span(`${count} ${state === 'needs-you' ? needYou(count) : state}`, MARKS[state].style),
  );
  const inMarks = counts.map(({ state, count }) => span(`${MARKS[state].text} ${count}`, MARKS[state].style));
  const full = [...title, ...joined(inWords, DOT)];
  return scene.spoken || lineWidth(full) <= width ? full : [...title, ...joined(inMarks, span('  '))];
}

function spendingLine({ spent, budget: { tokens, usd } = {}, parallel }: BacklogStatus): Line {
  const figure = (text: string, used: number, most: number | undefined) =>
    span(text, most !== undefined && used >= most * NEARLY_SPENT ? theme.attention : theme.quiet);
  const used = totalOf(spent.tokens);
  const cost = formatCostOf(spent) ?? (usd === undefined ? null : 'no known cost');
  const parts = [
    figure(`${formatTotal(spent.tokens)}${tokens ? ` of ${formatTokens(tokens)}` : ''} tokens`, used, tokens),
    ...(cost ? [figure(`${cost}${usd ? ` of ${formatCost(usd)}` : ''}`, spent.costUsd ?? 0, usd)] : []),
    ...(parallel ? [span(`${parallel} at a time`, theme.quiet)] : []),
  ];
  return [span('  '), ...joined(parts, DOT)];
}

function standingOf(scene: Scene, { state, reason, commit, session }: TaskStatus): string {
  if (state === 'waiting' && reason?.startsWith('Waits')) return cleanLine(reason);
  if (state === 'done' && commit && !reason) return `landed ${shortCommit(cleanLine(commit))}`;
  const more = reason ?? (state === 'working' ? recordOf(scene, session)?.session.activity : null);
  return cleanLine([state.replace('-', ' '), more !== 'Working' && more].filter(Boolean).join(': '));
}

function detailLines(scene: Scene, { task }: TaskRow, place: string, width: number): (Line | Heading)[] {
  const { id, title, agent, after, land, spent, session, state } = task;
  const isExhausted = recordOf(scene, session)?.session.goal?.state === 'exhausted';
  const key = isExhausted ? keyOf(scene, 'backlog.extend') : '';
  const facts = [
    agent,
    after.length > 0 && `after ${describeFew(after)}`,
    LANDS[land],
    session && `${formatTotal(spent.tokens)} tokens`,
    formatCostOf(spent),
  ];
  const standing = [span(standingOf(scene, task), MARKS[state].style), span(key && ` · ${key} extends it`)];
  return [
    { title: [span(cleanLine(id), theme.strong)], note: [span(place, theme.quiet)] },
    truncate([span(cleanLine(title))], width),
    ...wrap(standing, width),
    ...wrap([span(cleanLine(facts.filter(Boolean).join(' · ')), theme.quiet)], width),
  ];
}
