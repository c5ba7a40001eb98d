import type { Command } from 'commander';
import { formatAge } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import { define, parseCount, printing, readText } from '../core/command.ts';
import { withAllMachines } from '../core/machine.ts';
import type { Printout } from '../core/output.ts';
import { table } from '../core/table.ts';

export function addSearch(program: Command): void {
  define(program, {
    usage: 'search <text...>',
    summary: 'find the items of all sessions that hold every word, newest first',
    example: 'reeve search clock skew',
  })
    .option('--limit <count>', 'at most this many', parseCount(LIMITS.searchHits), 50)
    .action(printing(search));
}

async function search(words: string[], { limit }: { limit: number }): Promise<Printout> {
  const query = await readText(words);
  return withAllMachines(async (source, overview) => {
    const names = new Map(overview.records.map(({ session }) => [session.id, session.name]));
    const hits = (await source.call('item/search', { query, limit })).map(
      ({ session, kind, excerpt, at }) => ({
        session,
        name: names.get(session) ?? session,
        kind,
        text: excerpt,
        at,
      }),
    );
    const rows = hits.map(({ name, kind, text, at }) => [name, formatAge(Date.now() - at), kind, text]);
    return { json: hits, text: table(rows) || 'Nothing matches. Try fewer or shorter words.' };
  });
}
