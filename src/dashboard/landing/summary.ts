/** How a session's landing stands, in the few words that a row has room for. */

import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { describeFew, shortCommit } from '../../model/format.ts';
import {
  isUnderWay,
  type Landing,
  type LandResult,
  MOST_HAND_BACKS,
  setbackOf,
} from '../../model/landing.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { type Span, span } from '../../terminal/styled.ts';
import { theme } from '../widgets/theme.ts';

export function landingUnderWay({ landing }: Session): Landing | null {
  return landing && isUnderWay(landing) ? landing : null;
}

export function stoppedLanding({ landing }: Session): (Landing & { result: LandResult }) | null {
  const result = setbackOf(landing);
  return landing && result ? { ...landing, result } : null;
}

export function waitsForAgent({ landing }: Session): boolean {
  return landing?.phase === 'waiting' || landing?.phase === 'handed-back';
}

/** What the agent does, asks or failed at says more than a landing that waits for it. */
export function isLandingInFront(record: SessionRecord): boolean {
  const { state, landing, landed, activityCause } = record.session;
  if (state === 'failed' || busyWith(record, ...AGENT_WORK, 'request', 'opening')) return false;
  if (waitsForAgent(record.session)) return state === 'idle';
  return Boolean(landing) || Boolean(landed && activityCause === 'merge');
}

export function describeStop({ outcome, conflicts = [], failedCheck, reason }: LandResult): string {
  if (failedCheck) {
    const how = failedCheck.exitCode === null ? 'timed out' : 'failed';
    return `check ${how}: ${revealLine(failedCheck.command)}`;
  }
  if (conflicts.length > 0) return `conflict in ${revealLine(describeFew(conflicts))}`;
  return outcome === 'unverified' ? 'its goal is not verified' : cleanLine(reason ?? outcome);
}

/** The words that tell the states apart come first, since a narrow row keeps only those. */
export function landingWords(session: Session): Span | null {
  const { landing, landed } = session;
  if (landing && isUnderWay(landing)) return span(describePhase(landing), theme.working);
  const stopped = stoppedLanding(session);
  if (stopped) return span(describeStop(stopped.result), theme.bad);
  const { outcome, reason } = landing?.result ?? {};
  if (outcome === 'pushed' && !landed && !session.pullRequest)
    return span(cleanLine(reason ?? 'pushed'), theme.attention);
  if (outcome === 'nothing-to-land') return span('nothing to land', theme.quiet);
  if (!landed || outcome === 'cancelled') return null;
  const isUntested = landed.checks.length === 0 && !landed.pullRequest;
  const where = `${revealLine(shortCommit(landed.commit))} on ${revealLine(landed.target)}`;
  return span(`landed ${where}${isUntested ? ', untested' : ''}`, theme.good);
}

function describePhase({ phase, check, target, wishes, handBacks, result }: Landing): string {
  switch (phase) {
    case 'waiting':
      return 'lands when its work is done';
    case 'queued':
      return `queued for ${revealLine(target)}`;
    case 'checking':
      return check ? `checking: ${revealLine(check)}` : 'checking';
    case 'handed-back':
      return `handed back ${handBacks}/${MOST_HAND_BACKS}${result ? `: ${describeStop(result)}` : ''}`;
    case 'building':
      return 'building the commit';
    case 'moving':
      return wishes.pullRequest ? 'pushing' : `moving ${revealLine(target)}`;
    default:
      return 'tidying up';
  }
}
