/** The ledger, newest first. Older pages load as the cursor nears them. */

import type { LedgerRow } from '../../model/decision.ts';
import { hostOf } from '../../model/host.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { call, type Effect } from '../change.ts';
import { inside, layoutOf } from '../layout.ts';
import { isAnyConnected, isConnected, whoIsAway } from '../machines.ts';
import { listPage, type Page, textPage } from '../pages/page.ts';
import { recordOf, type Scene } from '../scene.ts';
import { theme } from '../theme.ts';
import { type FocusOn, PANE } from '../view.ts';
import { DECIDERS, entryRow, wholeEntry } from './entry-lines.ts';

export interface LedgerQuery {
  /** Null for all sessions, and for whoever decided. */
  session: string | null;
  by: LedgerRow['by'] | null;
}

const PAGE_ENTRIES = 200;
/** More than a window holds, so that none is ever shown half empty. */
const ENTRIES_AHEAD = 100;

export function ledgerFocus(query: LedgerQuery): FocusOn<'ledger'> {
  return { type: 'ledger', query, entries: [], hasOlder: true, index: 0, scroll: null };
}

export function wantsOlder({ entries, hasOlder, index }: FocusOn<'ledger'>): boolean {
  return hasOlder && entries.length - index < ENTRIES_AHEAD;
}

export function readLedger({ query, entries }: FocusOn<'ledger'>): Effect {
  const before = entries.at(-1)?.seq;
  const filter = {
    limit: PAGE_ENTRIES,
    ...(query.session === null ? {} : { session: query.session }),
    ...(query.by === null ? {} : { by: query.by }),
    ...(before === undefined ? {} : { before }),
  };
  return call('ledger/list', filter, {
    done: ({ view: { focus } }, older) =>
      focus.type === 'ledger' && focus.entries === entries
        ? { focus: { ...focus, entries: [...entries, ...older], hasOlder: older.length === PAGE_ENTRIES } }
        : {},
    failed: ({ view }) => (view.focus.type === 'ledger' ? { focus: PANE } : {}),
  });
}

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

export function canReadLedger(scene: Scene, { session }: LedgerQuery): boolean {
  return session === null ? isAnyConnected(scene) : isConnected(scene, hostOf(session));
}
