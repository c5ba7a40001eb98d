/** What `reeve land` says of each session, and its exit code. */
import { constants } from 'node:os';
import { type LandResult, needsPerson } from '../../../model/landing.ts';
import { describeLanded } from '../../../model/landing-wording.ts';
import type { Session } from '../../../model/session.ts';
import { cleanLine, reveal } from '../../../terminal/clean.ts';
import { EXIT, errorJson, type Printout } from '../../core/output.ts';

export const INTERRUPTED = 128 + constants.signals.SIGINT;

export interface Report extends Omit<LandResult, 'outcome'> {
  session: Session;
  /** With `queued` and `needs-you` the landing goes on. `ready` is a dry run's. */
  outcome: LandResult['outcome'] | 'queued' | 'needs-you' | 'ready';
  exitCode: number;
  /** For the JSON only. */
  more?: object;
}

export function reportOf(session: Session, result: LandResult): Report {
  const unlanded = result.outcome === 'cancelled' ? EXIT.failed : EXIT.done;
  return { session, ...result, exitCode: needsPerson(result) ? EXIT.needsPerson : unlanded };
}

export function refusalOf(session: Session, error: unknown): Report {
  const { code, message } = errorJson(error);
  const exitCode = code === 'usage' ? EXIT.usage : code === 'conflict' ? EXIT.needsPerson : EXIT.failed;
  return { session, outcome: 'refused', commit: null, reason: message, exitCode };
}

export function printoutOf(reports: Report[]): Printout {
  const codes = reports.map(({ exitCode }) => exitCode);
  return {
    json: reports.map(({ session, outcome, commit, reason, conflicts = [], failedCheck = null, more }) => ({
      session: session.id,
      name: session.name,
      outcome,
      commit,
      reason,
      conflicts,
      failedCheck,
      checks: outcome === 'landed' ? (session.landed?.checks ?? []) : [],
      ...more,
    })),
    text: reports.map(textOf).join('\n'),
    exitCode: [INTERRUPTED, EXIT.failed, EXIT.usage, EXIT.needsPerson].find((code) => codes.includes(code)),
  };
}

/** Not part of the reason, as the dashboard has a key for it. */
export function adviceOn({ landing }: Session, outcome: Report['outcome']): string | null {
  const isMendable = outcome === 'conflict' || outcome === 'check-failed';
  return isMendable && !landing?.wishes.handBack
    ? 'Landing it with `--hand-back` has the agent mend that.'
    : null;
}

function textOf({ session, outcome, reason, failedCheck }: Report): string {
  const { name, landed } = session;
  const words = [
    outcome === 'landed' && (landed ? `${describeLanded(landed)}.` : 'Landed.'),
    reason,
    adviceOn(session, outcome),
  ];
  // Indented, so that no line of a check's output passes for another session's.
  const evidence = failedCheck?.evidence.trimEnd().replace(/^/gm, '    ');
  const line = `${cleanLine(name)}: ${reveal(words.filter(Boolean).join(' ')).replaceAll('\n', '\n    ')}`;
  return evidence?.trim() ? `${line}\n${evidence}` : line;
}
