/** The entries of the ledger that are loaded. Older ones come as the cursor nears them, and new ones as they are made. */

import type { Params } from '../../api/methods.ts';
import type { LedgerRow } from '../../model/decision.ts';
import { hostOf } from '../../model/host.ts';
import type { Overview } from '../../model/overview.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import type { Scene } from '../core/scene.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { isAnyConnected, isConnected } from '../machines/machines.ts';

declare module '../core/view.ts' {
  interface PageStates {
    ledger: {
      query: LedgerQuery;
      entries: readonly LedgerRow[];
      hasOlder: boolean;
      /** How things stood when the newest entries were asked for. */
      asOf: Overview | null;
      index: number;
      /** Null in the list, and a line of the entry that is open. */
      scroll: number | null;
    };
  }
}

export interface LedgerQuery {
  /** Null for all sessions, and for whoever decided. */
  session: string | null;
  by: LedgerRow['by'] | null;
}

const BATCH_ENTRIES = 200;
/** More than a window holds, so that none is ever shown half empty. */
const ENTRIES_AHEAD = 100;

export function ledgerFocus(query: LedgerQuery): FocusOn<'ledger'> {
  return { type: 'ledger', query, entries: [], hasOlder: true, asOf: null, index: 0, scroll: null };
}

export function canReadLedger(scene: Scene, { session }: LedgerQuery): boolean {
  return session === null ? isAnyConnected(scene) : isConnected(scene, hostOf(session));
}

export function wantsOlder({ entries, hasOlder, index }: FocusOn<'ledger'>): boolean {
  return hasOlder && entries.length - index < ENTRIES_AHEAD;
}

/** No event tells of a new entry, but its request changes a session. Far down the list, none would be in sight. */
export function wantsNewer({ source }: Scene, { asOf, index }: FocusOn<'ledger'>): boolean {
  return asOf !== null && asOf !== source.overview && index < ENTRIES_AHEAD;
}

export function readOlder({ source }: Scene, { query, entries, asOf }: FocusOn<'ledger'>): Effect {
  return call('ledger/list', batchOf(query, entries.at(-1)?.seq), {
    done({ view: { focus } }, older) {
      if (focus.type !== 'ledger' || focus.entries !== entries) return {};
      const hasOlder = older.length === BATCH_ENTRIES;
      return {
        focus: { ...focus, entries: [...entries, ...older], hasOlder, asOf: asOf ?? source.overview },
      };
    },
    failed: ({ view }) => (view.focus.type === 'ledger' ? { focus: PANE } : {}),
  });
}

export function readNewest({ source }: Scene, { query }: FocusOn<'ledger'>): Effect {
  const answered = ({ view: { focus } }: Scene, newest: LedgerRow[] | null): Change =>
    focus.type === 'ledger' && focus.query === query
      ? { focus: { ...(newest ? withNewest(focus, newest) : focus), asOf: source.overview } }
      : {};
  return call('ledger/list', batchOf(query), {
    done: answered,
    // Nobody asked for it, so its failure is no news.
    failed: (scene) => ({ ...answered(scene, null), notice: scene.view.notice }),
  });
}

/** The cursor stays on its entry, except at the top of the list. With hosts, a `seq` differs from call to call. */
function withNewest(focus: FocusOn<'ledger'>, entries: LedgerRow[]): FocusOn<'ledger'> {
  const picked = focus.entries[focus.index];
  const index =
    focus.index === 0 && focus.scroll === null
      ? 0
      : entries.findIndex(({ request, at }) => request.id === picked?.request.id && at === picked.at);
  return index < 0 ? focus : { ...focus, entries, index, hasOlder: entries.length === BATCH_ENTRIES };
}

function batchOf({ session, by }: LedgerQuery, before?: number): Params<'ledger/list'> {
  return { limit: BATCH_ENTRIES, session: session ?? undefined, by: by ?? undefined, before };
}
