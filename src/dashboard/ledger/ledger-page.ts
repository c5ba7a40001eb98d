/** The ledger on screen: a list, newest first, or one entry whole. */

import { hostOf } from '../../model/host.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { inside, layoutOf } from '../layout.ts';
import { whoIsAway } from '../machines/machines.ts';
import { listPage, type Page, textPage } from '../pages/page.ts';
import { recordOf, type Scene } from '../scene.ts';
import { theme } from '../theme.ts';
import type { FocusOn } from '../view.ts';
import { DECIDERS, entryRow, wholeEntry } from './entry-lines.ts';
import { canReadLedger } from './ledger.ts';

export function ledgerPage(scene: Scene, focus: FocusOn<'ledger'>): Page {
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
    return textPage(head, wrap([span(text, theme.quiet)], width), 0, body);
  }
  if (scroll !== null) return textPage(head, wholeEntry(scene, entry, width), scroll, body);
  return listPage(head, { entries, index, rowsEach: 1 }, (row) => [entryRow(row, width - 2)], body);
}
