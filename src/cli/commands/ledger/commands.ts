import { type Command, Option } from 'commander';
import { ledgerJson } from '../../../client/json.ts';
import { byPrefix, findSession } from '../../../client/lookup.ts';
import { parseDuration } from '../../../config/duration.ts';
import { LedgerEntry, type LedgerFilter, type LedgerRow } from '../../../model/decision.ts';
import { LIMITS } from '../../../model/limits.ts';
import { RequestContent } from '../../../model/request.ts';
import { define, parseCount, printing } from '../../core/command.ts';
import { withAllMachines } from '../../core/machine.ts';
import type { Printout } from '../../core/output.ts';
import { ledgerTable } from './ledger-text.ts';

export function addLedger(program: Command): void {
  const kinds = RequestContent.options.map(({ shape }) => shape.kind.value);
  define(program, {
    usage: 'ledger',
    summary: 'list the latest decisions, oldest first',
    example: 'reeve ledger --by grant --since 8h',
  })
    .option('--session <session>', 'of this session; for one that was removed, give its whole id')
    .addOption(new Option('--decision <decision>').choices(LedgerEntry.shape.decision.options))
    .addOption(new Option('--by <decider>').choices(LedgerEntry.shape.by.options))
    .addOption(new Option('--kind <kind>').choices(kinds))
    .option('--grant <grant>', 'made by this grant')
    .option('--since <duration>', 'within this time, as in 8h', parseDuration)
    .option('--limit <count>', 'at most this many', parseCount(Number.MAX_SAFE_INTEGER), 200)
    .action(printing(list));
}

function list({ session, grant, since, limit, ...filter }: LedgerFilter): Promise<Printout> {
  return withAllMachines(async (source, overview) => {
    const isWholeId = session === undefined || /^([\w.-]+:)?([0-9a-f]{12}|proxy:.*)$/.test(session);
    const resolved = {
      ...filter,
      session: isWholeId ? session : findSession(overview, session).session.id,
      grant: grant && (byPrefix(overview.grants ?? [], grant, 'grant', ({ id }) => id)?.id ?? grant),
      since: since === undefined ? undefined : Date.now() - since,
    };
    const rows: LedgerRow[] = [];
    for (let isFull = true; isFull && rows.length < limit; ) {
      const wanted = Math.min(limit - rows.length, LIMITS.ledgerPage);
      const batch = await source.call('ledger/list', {
        ...resolved,
        before: rows.at(-1)?.seq,
        limit: wanted,
      });
      rows.push(...batch);
      isFull = batch.length === wanted;
    }
    rows.reverse();
    return { json: rows.map(ledgerJson), text: rows.length > 0 ? ledgerTable(rows) : 'No decision fits.' };
  });
}
