/** What a session's row says of it. */

import { isBlocked } from '../../src/dashboard/goals/summary.ts';
import { shortSummary } from '../../src/dashboard/inbox/inbox.ts';
import { isLandingInFront, landingWords, waitsForAgent } from '../../src/dashboard/landing/summary.ts';
import { waitingCount } from '../../src/dashboard/pane/outbox-lines.ts';
import { STATE_MARKS, STATE_WORDS } from '../../src/dashboard/session/states.ts';
import { theme } from '../../src/dashboard/widgets/theme.ts';
import { pullRequestFlag } from '../../src/dashboard/work/pull-request-words.ts';
import { OVERLAP_MARK, workCounts } from '../../src/dashboard/work/summary.ts';
import { needOf } from '../../src/model/need.ts';
import type { SessionRecord } from '../../src/model/overview.ts';
import { contextPercent } from '../../src/model/session.ts';
import { cleanLine, revealLine } from '../../src/terminal/clean.ts';
import { type Line, type Span, span } from '../../src/terminal/styled.ts';
import { NEED_WORDS } from './needs.ts';

const NEARLY_FULL_PERCENT = 80;

function endsInQuestion(record: SessionRecord): boolean {
  return record.session.state === 'idle' && needOf(record) === 'question';
}

export function stateMark(record: SessionRecord, spoken: boolean): Span {
  const { state } = record.session;
  if (endsInQuestion(record)) return span(spoken ? 'has a question:' : '?', theme.attention);
  return spoken ? span(`${STATE_WORDS[state]}:`) : STATE_MARKS[state];
}

/** A row that is not roomy leaves out words that the state's mark already says. */
export function activityOf(
  record: SessionRecord,
  warning: string | null,
  background: string,
  isRoomy: boolean,
): Span {
  const { session, requests } = record;
  const [request] = requests;
  if (request) {
    const summary = revealLine(shortSummary(request, session.cwd));
    return span(isRoomy ? summary : summary.replace(/^wants to /, ''), theme.attention);
  }
  const landing = isLandingInFront(record) && landingWords(session);
  if (landing) return landing;
  if (warning && session.state !== 'stopped') return span(warning, theme.attention);
  if (isBlocked(record)) return span(cleanLine(session.goal?.reason ?? session.activity), theme.attention);
  if (session.state === 'failed') return span(cleanLine(causeFirst(session.failure ?? 'failed')), theme.bad);
  if (session.turn?.phase === 'interrupting') return span('interrupting', theme.quiet);
  if (session.state === 'stopped') return span('stopped', theme.quiet);
  // The row names the goal's state already.
  const text = (session.activityCause === 'goal' && session.goal?.reason) || session.activity;
  const latest = cleanLine(text) || session.state;
  if (endsInQuestion(record)) return span(latest, theme.attention);
  return background && session.state === 'idle'
    ? span(`${background} · ${latest}`, theme.working)
    : span(latest, theme.quiet);
}

/** The row's mark says that it failed. */
function causeFirst(failure: string): string {
  return failure.replace(/^The turn failed \((.*)\)\./, '$1.');
}

/** Each with a space before it. The `minor` ones give way to what the row says. */
export function flagsOf(
  record: SessionRecord,
  hasDraft: boolean,
  overlaps: boolean,
): Record<'major' | 'minor', Line[]> {
  const { session, outbox, requests } = record;
  const waiting = waitingCount(outbox);
  const queued = outbox.filter(({ delivery }) => delivery === 'queued').length;
  const tasks = session.background?.length ?? 0;
  const counts = workCounts(session).flatMap(spaced);
  const major = [
    requests.length > 1 && span(`+${requests.length - 1}`, theme.attention),
    waiting && span(waiting, { ...theme.attention, ...theme.strong }),
    session.unread && span(NEED_WORDS.result, theme.strong),
    needOf(record) === 'landing' && span(NEED_WORDS.landing, theme.strong),
    waitsForAgent(session) &&
      !isLandingInFront(record) &&
      span(session.landing?.phase === 'waiting' ? 'will land' : 'handed back', theme.working),
    session.pullRequest && pullRequestFlag(session.pullRequest),
    hasDraft && span('draft', theme.person),
    session.elsewhere && span('elsewhere', theme.quiet),
  ];
  const minor = [
    !waiting && requests.length === 0 && queued > 0 && span(`${queued} queued`, theme.quiet),
    session.state !== 'idle' && tasks > 0 && span(`&${tasks}`, theme.working),
    !session.pullRequest && Boolean(session.pullRequests?.length) && span('PR', theme.code),
    Boolean(session.fallbacks?.length) && span('fell back', theme.quiet),
    overlaps && OVERLAP_MARK,
  ];
  const present = (flags: typeof major) => flags.flatMap((flag) => (flag ? [spaced(flag)] : []));
  return { major: present(major), minor: [...present(minor), counts] };
}

export function spaced(word: Span): Line {
  return [span(' '), word];
}

export function contextUse({ session: { context } }: SessionRecord): Span {
  const percent = context && contextPercent(context);
  const style = percent !== null && percent >= NEARLY_FULL_PERCENT ? theme.attention : theme.quiet;
  return span((percent === null ? '' : `${percent}%`).padStart(5), style);
}
