/** What stands in the place of the approval bar: the stop of a round, or a pointer to other sessions' requests. */

import { whyNotArchivable } from '../../model/archive.ts';
import { describeFew, plural } from '../../model/format.ts';
import { waitsForPerson } from '../../model/message.ts';
import { hasReviewSetback, hasUnhandledPullRequest, needOf } from '../../model/need.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, type Style, span } from '../../terminal/styled.ts';
import { lineWidth } from '../../terminal/wrap.ts';
import { inside, ROOMY_ROWS, type WindowLayout } from '../core/layout.ts';
import { keyOf } from '../core/lookup.ts';
import type { Heading } from '../core/page.ts';
import { layoutOf, recordOf, type Scene, selectedRecord } from '../core/scene.ts';
import type { ActionId } from '../core/view.ts';
import { canResume, isBlocked } from '../goals/summary.ts';
import { barGroup, inboxGroups } from '../inbox/groups.ts';
import { inboxKey } from '../inbox/inbox.ts';
import { canHandBack } from '../landing/hand-back.ts';
import { landingUnderWay, landingWords, stoppedLanding } from '../landing/summary.ts';
import { staleness } from '../machines/machines.ts';
import { STATE_WORDS } from '../session/states.ts';
import { theme } from '../widgets/theme.ts';
import { aheadOf, type Stop, stopInSight, stopKey } from './round.ts';

const ROOMY_COLUMNS = 60;

/** A request is shown only beside its own session's transcript, or beside none. */
export function whatBarShows(scene: Scene, hasPane: boolean): WindowLayout['barShows'] {
  if (stopInSight(scene)) return 'stop';
  const { focus, selected } = scene.view;
  const isOthers = barGroup(scene)?.every(({ session }) => session !== selected);
  return hasPane && isOthers && focus.type !== 'approval' ? 'pointer' : 'request';
}

export function slimBarRows({ size }: Scene, shows: 'stop' | 'pointer'): number {
  if (shows === 'pointer') return 1;
  return size.rows >= ROOMY_ROWS ? 3 : 2;
}

export function slimBarOf(scene: Scene): (Heading & { lines: Line[] }) | null {
  const { bar, barShows } = layoutOf(scene);
  if (bar === 0 || barShows === 'request') return null;
  const stop = stopInSight(scene);
  const record = selectedRecord(scene);
  if (!stop || !record) return { ...pointer(scene), lines: [] };
  const [why, style] = reasonFor(scene, stop, record);
  const { name, activity, failure } = record.session;
  // The title says that it asks.
  const words = [landingWords(record.session) ?? span(cleanLine(failure ?? activity.replace(/^Asks: /, '')))];
  const hasKeys = scene.view.focus.type === 'pane' && scene.view.pane === 'transcript';
  const rows = hasKeys ? [...(bar > 2 ? [words] : []), keysLine(scene, record)] : [words];
  return {
    title: [span(` ${cleanLine(name)} `, { ...style, inverse: true }), span(` ${why}`, style)],
    note: whatIsAhead(scene),
    lines: rows.slice(0, bar - 1),
  };
}

function pointer(scene: Scene): Heading {
  const groups = inboxGroups(scene);
  const names = new Set(groups.flat().map(({ session }) => recordOf(scene, session)?.session.name ?? ''));
  const key = inboxKey(scene);
  const way = scene.size.columns >= ROOMY_COLUMNS ? ' goes there' : '';
  return {
    title: [
      span(`◆ ${plural(groups.length, 'request')} in `, theme.attention),
      span(cleanLine(describeFew([...names])), theme.strong),
    ],
    note: key ? [span(key, theme.person), span(way, theme.quiet)] : [],
  };
}

/** By how the session stands now, which may have changed since the person came. */
function reasonFor(scene: Scene, stop: Stop, record: SessionRecord): [string, Style] {
  const { id, state, activityCause, archived, goal } = record.session;
  const stale = staleness(scene, id);
  if (stale) return [`is ${stale}`, theme.quiet];
  if (archived) return ['is archived', theme.quiet];
  if (stoppedLanding(record.session)) return ['did not land', theme.bad];
  if (landingUnderWay(record.session)) return ['is landing', theme.working];
  if (activityCause === 'merge') return [record.session.landed ? 'has landed' : 'is merged', theme.good];
  switch (needOf(record) ?? (stop.need === 'result' && stop.key === stopKey(record) ? 'result' : null)) {
    case 'question':
      return [isBlocked(record) ? 'is blocked' : 'asks you', theme.attention];
    case 'failure':
      if (state === 'failed') return ['failed', theme.bad];
      if (hasUnhandledPullRequest(record.session)) return ['has a pull request to mend', theme.bad];
      if (hasReviewSetback(record.session)) return ['did not pass its review', theme.bad];
      return ['has an undelivered message', theme.bad];
    case 'result':
      if (activityCause === 'goal' && goal?.state === 'exhausted') return ['has spent its budget', theme.bad];
      return ['has a result', theme.strong];
    case 'landing':
      return ['is ready to land', theme.good];
    default:
      return [`is ${STATE_WORDS[state]}`, theme.quiet];
  }
}

function whatIsAhead(scene: Scene): Line {
  const { requests, stops, stale } = aheadOf(scene);
  const count = requests.length + stops.length + stale.length;
  const more = span(count > 0 ? `${count} more` : 'the last', theme.quiet);
  // The row of keys may have no room for this one.
  if (scene.size.columns < ROOMY_COLUMNS)
    return [
      span(requests.length > 0 ? '◆ ' : '', theme.attention),
      more,
      span(' ·', theme.quiet),
      span(` ${inboxKey(scene)}`, theme.person),
    ];
  if (requests.length === 0) return [more];
  return [
    more,
    span(' · ', theme.quiet),
    span(`◆ ${plural(requests.length, 'request')} first`, theme.attention),
  ];
}

/** Those that fit the session, and of those as many as fit the row. */
function keysLine(scene: Scene, record: SessionRecord): Line {
  const { state, goal, worktree, work, activityCause } = record.session;
  const hasWork = worktree && work?.files.length && activityCause !== 'merge' && state !== 'working';
  const isStopped = stoppedLanding(record.session);
  const own: [id: ActionId, label: string, fits: unknown][] = [
    ['session.retry', 'retry', state === 'failed'],
    ['outbox.open', 'outbox', record.outbox.some(waitsForPerson)],
    ['next.hand-back', 'hand back', canHandBack(record.session)],
    ['goal.extend-selected', 'extend', goal?.state === 'exhausted'],
    ['next.reply', 'reply', true],
    ['session.resume', 'resume', isBlocked(record) && goal && canResume(goal)],
    ['goal.open', 'goal', isBlocked(record)],
    ['session.land', isStopped ? 'details' : 'land', hasWork && !landingUnderWay(record.session)],
    ['next.archive', 'archive', !whyNotArchivable(record)],
    ['next.later', 'later', true],
    ['inbox.focus', 'next', true],
  ];
  const hints = own.flatMap(([id, label, fits]): Line[] => {
    const key = fits ? keyOf(scene, id) : '';
    return key ? [[span(key, theme.person), span(` ${label}  `, theme.quiet)]] : [];
  });
  while (hints.length > 1 && lineWidth(hints.flat()) - 2 > inside(scene.size.columns)) hints.pop();
  return hints.flat();
}
