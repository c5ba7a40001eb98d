/** What happened while the person was away. */
import { z } from 'zod';
import type { Handlers } from '../../api/server.ts';
import { addSpent, growthOf, NOTHING_SPENT, Spent } from '../../model/spending.ts';
import type { Supervisor } from '../runtime/supervisor.ts';

const Seen = z.object({ at: z.number(), total: Spent });

export function createAwayHandlers(supervisor: Supervisor): Pick<Handlers, 'away/seen' | 'away/read'> {
  const { store, clock } = supervisor.options;
  const totalSpent = () => store.spending.days().reduce(addSpent, NOTHING_SPENT);

  return {
    'away/seen': () => {
      store.transaction('crash', () => store.marks.set('seen', { at: clock.now(), total: totalSpent() }));
      return {};
    },
    'away/read': () => {
      const seen = store.marks.get('seen', Seen);
      if (!seen) return null;
      const changed = store.records.changedSince(seen.at).filter(({ archived }) => !archived);
      return {
        since: seen.at,
        finished: changed.filter(({ state, unread }) => state === 'idle' && unread).map(({ id }) => id),
        failed: changed.filter(({ state }) => state === 'failed').map(({ id }) => id),
        waiting: supervisor.inbox().length,
        decidedByGrants: store.ledger.countByGrants(seen.at),
        deniedUnasked: store.ledger.countDeniedUnasked(seen.at),
        spent: growthOf(seen.total, totalSpent()),
      };
    },
  };
}
