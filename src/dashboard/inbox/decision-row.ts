/** A decided request as one row, for the ledger and for the trial of a grant. */

import { editedCommand, type LedgerRow } from '../../model/decision.ts';
import { formatMoment } from '../../model/format.ts';
import { revealLine } from '../../terminal/clean.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { fit } from '../../terminal/wrap.ts';
import { theme } from '../widgets/theme.ts';
import { shortSummary } from './inbox.ts';

export const DECIDERS: Record<LedgerRow['by'], string> = {
  person: 'you',
  grant: 'grant',
  mode: 'mode',
  agent: 'agent',
  auto: 'auto',
};

const MARKS: Record<LedgerRow['decision'], Span> = {
  approved: span('✓ ', theme.good),
  answered: span('✓ ', theme.good),
  denied: span('✗ ', theme.bad),
  withdrawn: span('○ ', theme.quiet),
};

const ROOMY_WIDTH = 70;

export function entryRow(
  { request, reply, decision, by, at, sessionName, cwd }: LedgerRow,
  width: number,
): Line {
  const edited = editedCommand(reply);
  const what = span(
    revealLine(edited ? `run, as edited, ${edited}` : shortSummary(request, cwd).replace(/^wants to /, '')),
  );
  const who = span(DECIDERS[by].padEnd(6), theme.quiet);
  if (width < ROOMY_WIDTH)
    return [span(`${formatMoment(at).slice(-5)} `, theme.quiet), MARKS[decision], who, what];
  return [
    span(`${formatMoment(at)} `, theme.quiet),
    MARKS[decision],
    span(decision.padEnd(10)),
    who,
    ...fit([span(revealLine(sessionName))], 12),
    span(' '),
    what,
  ];
}
