/** The ledger on screen: a list, newest first, or one entry whole. */

import type { LedgerRow } from '../../model/decision.ts';
import { formatMoment } from '../../model/format.ts';
import { hostOf } from '../../model/host.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { inside } from '../core/layout.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { describeGrant } from '../grants/wording.ts';
import { DECIDERS, entryRow } from '../inbox/decision-row.ts';
import { recordedLines } from '../inbox/request-lines.ts';
import { pathThere, whoIsAway } from '../machines/machines.ts';
import { listBody, type TextBody, textBody } from '../widgets/body.ts';
import { labelled } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { canReadLedger } from './ledger.ts';

export function ledgerBody(scene: Scene, focus: FocusOn<'ledger'>): TextBody {
  const { query, entries, hasOlder, index, scroll } = focus;
  const { body } = layoutOf(scene);
  const width = inside(scene.size.columns);
  const entry = entries[index];
  const whose = query.session === null ? 'all sessions' : recordOf(scene, query.session)?.session.name;
  const head = [
    [
      span('Ledger', theme.strong),
      span(`  ${query.by ? `by ${DECIDERS[query.by]} · ` : ''}${cleanLine(whose ?? 'a removed session')}`),
      span(entry ? `  ${index + 1} of ${entries.length}${hasOlder ? '+' : ''}` : '', theme.quiet),
    ],
  ];
  if (!entry) {
    const waiting = canReadLedger(scene, query)
      ? 'Loading…'
      : `It loads once ${whoIsAway(hostOf(query.session ?? ''))} is back.`;
    const text = hasOlder ? waiting : 'No such decisions. What an agent does without asking is not recorded.';
    return textBody(head, wrap([span(text, theme.quiet)], width), 0, body);
  }
  if (scroll !== null) return textBody(head, wholeEntry(scene, entry, width), scroll, body);
  return listBody(head, { entries, index, rowsEach: 1 }, (row) => [entryRow(row, width - 2)], body);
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
