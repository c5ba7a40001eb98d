/** An entry of the ledger: as a row, and whole. */

import type { LedgerRow } from '../../model/decision.ts';
import { formatMoment } from '../../model/format.ts';
import { revealLine } from '../../terminal/clean.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { fit } from '../../terminal/wrap.ts';
import { describeGrant } from '../grants/wording.ts';
import { shortSummary } from '../inbox/inbox.ts';
import { recordedLines } from '../inbox/request-lines.ts';
import { labelled } from '../indent.ts';
import { pathThere } from '../machines/machines.ts';
import type { Scene } from '../scene.ts';
import { theme } from '../theme.ts';

export const DECIDERS: Record<LedgerRow['by'], string> = {
  person: 'you',
  grant: 'grant',
  mode: 'mode',
  agent: 'agent',
};

const MARKS: Record<LedgerRow['decision'], Span> = {
  approved: span('✓ ', theme.good),
  answered: span('✓ ', theme.good),
  denied: span('✗ ', theme.bad),
  withdrawn: span('○ ', theme.quiet),
};
const ROOMY_WIDTH = 70;

export function entryRow({ request, decision, by, at, sessionName, cwd }: LedgerRow, width: number): Line {
  const what = span(revealLine(shortSummary(request, cwd).replace(/^wants to /, '')));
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

export function wholeEntry(scene: Scene, entry: LedgerRow, width: number): Line[] {
  const { request, decision, by, reply, at, sessionName, cwd } = entry;
  const grants = entry.grants?.map((id) => {
    const grant = scene.source.overview?.grants?.find((known) => known.id === id);
    return grant ? `${describeGrant(grant)} (${id})` : id;
  });
  const answers =
    reply?.type === 'answer' ? reply.answers.map((values) => values.join(', ')).join('\n') : null;
  const facts = {
    decided: `${decision} by ${DECIDERS[by]}, ${formatMoment(at)}`,
    session: `${sessionName}, in ${pathThere(scene, request.session, cwd)}`,
    answer: decision === 'answered' && !reply ? 'a secret, not stored' : answers,
    reason: reply?.type === 'deny' ? reply.reason : null,
    grant: grants?.join('\n'),
    fact: entry.fact,
    asked: request.whyAsked?.text,
    outcome: entry.outcome ?? (decision === 'approved' ? 'not known' : null),
    digest: request.digest,
  };
  return [
    ...Object.entries(facts).flatMap(([label, text]) => labelled(label.padEnd(7), text ?? null, width)),
    [],
    ...recordedLines(scene, request, width),
  ];
}
