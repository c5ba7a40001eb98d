/** A landing under a session's transcript, with the evidence if it stopped. */

import { isPastCancelling, type LandResult } from '../../model/landing.ts';
import { describeLanded, describeProgress } from '../../model/landing-wording.ts';
import type { Session } from '../../model/session.ts';
import { clean, revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { truncate, wrap } from '../../terminal/wrap.ts';
import { withAdvice } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import { theme } from '../widgets/theme.ts';
import { describeStop, landingUnderWay, landingWords, stoppedLanding } from './summary.ts';

const EVIDENCE_ROWS = 4;
const STACK_FRAME = /^\s+at \S/;

export function landingStatus(scene: Scene, session: Session, width: number): Line[] | null {
  const stopped = stoppedLanding(session);
  if (stopped) {
    const fact = `✗ Not landed: ${describeStop(stopped.result)}`;
    const text = withAdvice(scene, fact, 'session.land', 'shows all');
    const advised = withAdvice(scene, text, 'session.interrupt', 'dismisses');
    const evidence = stopped.result.failedCheck ? gistOf(evidenceOf(stopped.result)) : [];
    return [
      ...wrap([span(advised, theme.bad)], width),
      ...evidence.map((line) => truncate([span(`  ${line}`, theme.quiet)], width)),
    ];
  }
  const words = landingWords(session);
  if (!words) return null;
  const { landing, landed } = session;
  const full =
    landed && words.style === theme.good ? describeLanded(landed) : landing && describeProgress(landing);
  const fact = revealLine(full ?? words.text);
  const canCancel = landingUnderWay(session) && !isPastCancelling(landing);
  return wrap(
    [span(canCancel ? withAdvice(scene, fact, 'session.interrupt', 'cancels') : fact, words.style)],
    width,
  );
}

/** A stack trace would fill the few rows, and push out the error that it belongs to. */
function gistOf(lines: string[]): string[] {
  return lines.filter((line) => !STACK_FRAME.test(line)).slice(-EVIDENCE_ROWS);
}

/** Cleaned, and not yet wrapped. */
export function evidenceOf({ failedCheck, conflicts = [] }: LandResult): string[] {
  if (failedCheck)
    return clean(failedCheck.evidence)
      .split('\n')
      .filter((line) => line.trim() !== '');
  // Any other reason is all in `describeStop`.
  return conflicts.map(revealLine);
}
