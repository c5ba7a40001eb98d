/** Notices that the person has come back, and tells them what happened meanwhile. */

import type { Result } from '../../api/methods.ts';
import { formatAge, formatCostOf, formatTotal } from '../../model/format.ts';
import { asksAtRest } from '../../model/need.ts';
import { joinReports, type Report as Outcomes } from '../../model/report.ts';
import { addSpent, totalOf } from '../../model/spending.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import type { Action } from '../core/action.ts';
import { type Change, call, type Effect, perform } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import { type Machine, recordOf, recordsOf, type Scene } from '../core/scene.ts';
import type { ActionId } from '../core/view.ts';
import { isBlocked, stateSpan } from '../goals/summary.ts';
import { openRequests } from '../inbox/inbox.ts';
import { machinesIn } from '../machines/machines.ts';
import { reportExcerpt } from '../report/report-lines.ts';
import { theme } from '../widgets/theme.ts';

declare module '../core/view.ts' {
  interface View {
    absence: Absence;
  }
}

type Report = NonNullable<Result<'away/read'>>;

interface Absence {
  /** The last sign of the person. Null until the report on opening has come. */
  activeAt: number | null;
  /** The machines that have reported since they came back. Marking another would wipe its report out. */
  reported: readonly Machine[];
  markedAt: number;
  summary: { report: Report; at: number; outcomes?: Outcomes | undefined } | null;
  /** When the last absence with a summary began. */
  leftAt?: number | undefined;
}

const AWAY_MS = 3 * 60_000;
const MARK_MS = 60_000;
/** A summary goes with the first key after this long. */
const SUMMARY_MS = 30_000;
const MOST_NAMES = 3;
const MOST_OUTCOME_LINES = 5;

/** A key, a click, or the terminal getting the focus. */
export function afterActivity({ view: { absence }, now }: Scene): Absence {
  const { activeAt, reported, summary } = absence;
  return {
    ...absence,
    activeAt: now,
    reported: now - (activeAt ?? now) >= AWAY_MS ? [] : reported,
    summary: summary && now - summary.at < SUMMARY_MS ? summary : null,
  };
}

/** A popup has no room for a summary, and a watching pane is open whether or not anyone looks. */
function machinesTracked(scene: Scene): Machine[] {
  return scene.purpose.type === 'manage' ? machinesIn(scene, 'connected') : [];
}

export function reportsDue(scene: Scene): Machine[] {
  return machinesTracked(scene).filter((machine) => !scene.view.absence.reported.includes(machine));
}

function machinesToMark(scene: Scene): Machine[] {
  return machinesTracked(scene).filter((machine) => scene.view.absence.reported.includes(machine));
}

/** Each machine reports once it is reached, and the summary grows, so that none waits for another. */
export function readReport(machine: Machine): Effect {
  return call(
    'away/read',
    {},
    {
      on: machine,
      done(scene, report) {
        const { now } = scene;
        const { activeAt, reported, summary, leftAt } = scene.view.absence;
        if (reported.includes(machine)) return {};
        const grown = report ? summaryWith(scene, report) : summary;
        return {
          ...(report && grown && { effect: readOutcomes(machine, report.since) }),
          absence: {
            leftAt: grown?.report.since ?? leftAt,
            activeAt: activeAt ?? now,
            reported: [...reported, machine],
            markedAt: Number.NEGATIVE_INFINITY,
            summary: grown,
          },
        };
      },
      // Nobody asked for it, so its failure is no news.
      failed: ({ view }) => ({ notice: view.notice }),
    },
  );
}

/** An older supervisor has none, and the summary does without. */
function readOutcomes(machine: Machine, since: number): Effect {
  function done({ view: { absence } }: Scene, more: Outcomes): Change {
    const { summary } = absence;
    if (!summary) return {};
    const outcomes = summary.outcomes ? joinReports([summary.outcomes, more]) : more;
    return { absence: { ...absence, summary: { ...summary, outcomes } } };
  }
  return call(
    'report/read',
    { since },
    { on: machine, done, failed: ({ view }) => ({ notice: view.notice }) },
  );
}

function summaryWith(scene: Scene, more: Report): Absence['summary'] {
  const { summary } = scene.view.absence;
  if (!summary) return isWorthTelling(scene, more) ? { report: more, at: scene.now } : null;
  const { since, finished, failed, waiting, decidedByGrants, spent } = summary.report;
  const report = {
    since,
    finished: [...finished, ...more.finished],
    failed: [...failed, ...more.failed],
    waiting: waiting + more.waiting,
    decidedByGrants: decidedByGrants + more.decidedByGrants,
    deniedUnasked: (summary.report.deniedUnasked ?? 0) + (more.deniedUnasked ?? 0),
    spent: addSpent(spent, more.spent),
  };
  return { ...summary, report, at: scene.now };
}

function isWorthTelling(scene: Scene, { since, finished, failed, decidedByGrants, spent }: Report): boolean {
  const count = finished.length + failed.length + decidedByGrants + totalOf(spent.tokens);
  const hasHappened =
    count > 0 ||
    recordsOf(scene).some((record) => isBlocked(record) && record.session.stateSince > since) ||
    openRequests(scene).some(({ openedAt }) => openedAt > since);
  return hasHappened && scene.now - since >= AWAY_MS;
}

/** Only a sign of the person makes it due, so an idle screen calls nothing. */
export function isMarkDue(scene: Scene): boolean {
  const { activeAt, markedAt } = scene.view.absence;
  return isLooking(scene) && activeAt !== null && activeAt - markedAt >= MARK_MS;
}

/** What is on screen then has not been read. */
export function isAway({ view: { absence, presence }, now }: Scene): boolean {
  return presence === 'elsewhere' || now - (absence.activeAt ?? now) >= AWAY_MS;
}

/** False when a dashboard ends with nobody at it, as when its connection drops. */
export function isLooking(scene: Scene): boolean {
  const { activeAt } = scene.view.absence;
  return machinesToMark(scene).length > 0 && activeAt !== null && scene.now - activeAt < AWAY_MS;
}

/** A mark that is lost only makes the next summary reach further back. */
export function sendMark(scene: Scene): Effect {
  return perform(({ source }) =>
    Promise.allSettled(machinesToMark(scene).map((machine) => source.call('away/seen', {}, machine))),
  );
}

export function mark(scene: Scene): Change {
  return { absence: { ...scene.view.absence, markedAt: scene.now }, effect: sendMark(scene) };
}

export function summaryLines(scene: Scene, width: number): Line[] {
  const { summary } = scene.view.absence;
  if (!summary) return [];
  const { since, waiting, decidedByGrants, deniedUnasked = 0, spent } = summary.report;
  const { landed = [], notLanded = [] } = summary.outcomes ?? {};
  const tasksLeft = notLanded.filter(({ task }) => task !== null);
  const toldOf = new Set([...landed, ...tasksLeft].map(({ session }) => session));
  const finished = summary.report.finished.filter((id) => !toldOf.has(id));
  const failed = summary.report.failed.filter((id) => !toldOf.has(id));
  const { tokens, costUsd } = spent;
  const cost = costUsd ? formatCostOf(spent) : `${formatTotal(tokens)} tokens`;
  const outcomes = goalOutcomes(scene, finished, since);
  const rested = finished.filter((id) => !outcomes.some(({ sessions }) => sessions.includes(id)));
  const asking = rested.filter((id) => asksAtRest(recordOf(scene, id)));
  const plain = rested.filter((id) => !asking.includes(id));
  const blocked = recordsOf(scene)
    .filter(isBlocked)
    .map(({ session }) => session.id);
  const stalled = recordsOf(scene).flatMap(({ session }) =>
    session.watch?.stalledSince === undefined ? [] : session.id,
  );
  const parts: [count: number, Span][] = [
    [landed.length, span(`${landed.length} landed`, theme.good)],
    [tasksLeft.length, span(`${tasksLeft.length} not landed`, theme.attention)],
    ...outcomes.map(({ sessions, state }): [number, Span] => [
      sessions.length,
      span(`${namesOf(scene, sessions)} ${state.text}`, state.style),
    ]),
    [
      asking.length,
      span(`${namesOf(scene, asking)} ${asking.length === 1 ? 'asks' : 'ask'}`, theme.attention),
    ],
    [plain.length, span(`${namesOf(scene, plain)} replied`)],
    [failed.length, span(`${namesOf(scene, failed)} failed`, theme.bad)],
    [blocked.length, span(`${namesOf(scene, blocked)} blocked`, theme.attention)],
    [stalled.length, span(`${namesOf(scene, stalled)} stalled`, theme.attention)],
    [waiting, span(`${waiting} waiting`, theme.attention)],
    [deniedUnasked, span(`${deniedUnasked} denied unasked`, theme.attention)],
    [decidedByGrants, span(`${decidedByGrants} decided by grants`)],
    [totalOf(tokens), span(`${cost} spent`)],
  ];
  const told = parts
    .filter(([count]) => count > 0)
    .flatMap(([, part], index) => [span(index > 0 ? ' · ' : '', theme.quiet), part]);
  const advice = (id: ActionId, label: string, fits: boolean) => {
    const key = fits && scene.view.focus.type === 'pane' ? keyOf(scene, id) : '';
    return key ? [span(' · ', theme.quiet), span(key, theme.person), span(` ${label}`, theme.quiet)] : [];
  };
  const line = [
    span(`Away ${formatAge(summary.at - since)}: `, theme.strong),
    ...told,
    ...advice(
      'report.open',
      'report',
      landed.length + tasksLeft.length + (summary.outcomes?.reviews.length ?? 0) > 0,
    ),
    ...advice('ledger.open', 'ledger', decidedByGrants + deniedUnasked > 0),
  ];
  const room = Math.min(MOST_OUTCOME_LINES, Math.floor(scene.size.rows / 6));
  return [...wrap(line, width), ...(summary.outcomes ? reportExcerpt(summary.outcomes, width, room) : [])];
}

/** A session that came to rest because its goal did has not simply finished: the goal's state says how. */
function goalOutcomes(
  scene: Scene,
  finished: string[],
  since: number,
): { sessions: string[]; state: Span }[] {
  const outcomes = new Map<string, { sessions: string[]; state: Span }>();
  for (const id of finished) {
    const goal = recordOf(scene, id)?.session.goal;
    if (!goal || (goal.endedAt !== null && goal.endedAt <= since)) continue;
    outcomes.set(goal.state, {
      sessions: [...(outcomes.get(goal.state)?.sessions ?? []), id],
      state: stateSpan(goal),
    });
  }
  return [...outcomes.values()];
}

function namesOf(scene: Scene, sessions: string[]): string {
  const names = sessions.flatMap((id) => recordOf(scene, id)?.session.name ?? []);
  const areNamed = names.length === sessions.length && names.length <= MOST_NAMES;
  return areNamed ? cleanLine(names.join(', ')) : String(sessions.length);
}

export const DISMISS_SUMMARY: Action = {
  id: 'list.dismiss',
  keys: ['escape'],
  title: 'Dismiss the summary of your time away',
  applies: ({ view }) => view.absence.summary !== null,
  run: ({ view }) => ({ absence: { ...view.absence, summary: null } }),
};
