import { editedCommand, type LedgerRow } from '../../../model/decision.ts';
import { revealLine } from '../../../terminal/clean.ts';
import { table } from '../../core/table.ts';

export function ledgerTable(rows: LedgerRow[]): string {
  const cells = rows.map(({ at, sessionName, decision, by, grants, outcome, request, reply, fact }) => [
    localTime(at),
    sessionName,
    decision,
    grants?.length ? `grant ${grants.join(', ')}` : by,
    outcome ?? '-',
    revealLine(
      [
        request.summary,
        editedCommand(reply) && `(edited to: ${editedCommand(reply)})`,
        fact && `(by the fact: ${fact})`,
        by === 'person' && request.whyAsked?.text,
      ]
        .filter(Boolean)
        .join(' '),
    ),
  ]);
  return table([['AT', 'SESSION', 'DECISION', 'BY', 'THEN', 'REQUEST'], ...cells]);
}

/** As in `2030-01-31 18:00`. */
export function localTime(time: number): string {
  return new Date(time).toLocaleString('sv-SE').slice(0, 16);
}
