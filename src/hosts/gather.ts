/** The methods that are about all machines at once, and how their answers become one. */
import type { Method, Params, Result } from '../api/methods.ts';
import type { LedgerRow } from '../model/decision.ts';
import { describeError, Problem } from '../model/problem.ts';
import { joinReports } from '../model/report.ts';
import { addSpent, type DaySpent } from '../model/spending.ts';

export interface Answer<M extends Method> {
  /** Null for this machine. */
  host: string | null;
  result: Result<M>;
}

/** Asks every machine, and leaves out those that fail or are slow. */
type AskAll = <M extends Method>(
  method: M,
  paramsFor: (host: string | null) => Params<M>,
) => Promise<{ answers: Answer<M>[]; failures: { host: string | null; error: unknown }[] }>;

export type Gatherers = { [M in Method]?: (params: Params<M>) => Promise<Result<M>> };

const KEPT_CURSORS = 200;

export function createGatherers(askAll: AskAll): Gatherers {
  async function results<M extends Method>(method: M, params: Params<M>): Promise<Result<M>[]> {
    const { answers, failures } = await askAll(method, () => params);
    if (answers.length === 0) throw failures[0]?.error;
    return answers.map(({ result }) => result);
  }

  /** Each ledger counts its own rows, so a merged row gets a number that stands for a place in all of them. */
  const cursors = new Map<number, Map<string | null, number>>();
  let lastSeq = Number.MAX_SAFE_INTEGER;

  return {
    'item/search': async (search) =>
      (await results('item/search', search))
        .flat()
        .sort((a, b) => b.at - a.at)
        .slice(0, search.limit),

    'grant/list': async () =>
      (await results('grant/list', {})).flat().sort((a, b) => a.createdAt - b.createdAt),

    'usage/read': async () => ({
      days: sumByDay((await results('usage/read', {})).flatMap(({ days }) => days)),
      turns: [],
    }),

    'report/read': async (params) => {
      const { answers, failures } = await askAll('report/read', () => params);
      if (answers.length === 0) throw failures[0]?.error;
      const missing = failures.map(({ host, error }) => ({
        host: host ?? 'local',
        reason: describeError(error),
      }));
      return { ...joinReports(answers.map(({ result }) => result)), missing };
    },

    'ledger/list': async (filter) => {
      const cursor = new Map(cursors.get(filter.before ?? 0));
      const { answers, failures } = await askAll('ledger/list', (host) => ({
        ...filter,
        before: cursor.get(host),
      }));
      if (answers.length === 0) throw failures[0]?.error;
      const rows: LedgerRow[] = [];
      while (rows.length < filter.limit) {
        const [newest] = answers.sort((a, b) => (b.result[0]?.at ?? -1) - (a.result[0]?.at ?? -1));
        const row = newest?.result.shift();
        if (!newest || !row) break;
        cursor.set(newest.host, row.seq);
        rows.push({ ...row, seq: --lastSeq });
      }
      if (rows.length > 0) cursors.set(lastSeq, cursor);
      for (const old of [...cursors.keys()].slice(0, -KEPT_CURSORS)) cursors.delete(old);
      return rows;
    },

    'grant/pause': async ({ paused }) => {
      const { answers, failures } = await askAll('grant/pause', () => ({ paused }));
      if (failures.length === 0) return {};
      if (answers.length === 0 && failures[0]?.host === null) throw failures[0].error;
      const names = failures.map(({ host }) => host ?? 'this machine').join(', ');
      const done = paused ? 'Paused everywhere but on' : 'The pause has ended everywhere but on';
      throw new Problem(
        'unreachable',
        `${done} ${names}, which could not be reached. ${describeError(failures[0]?.error)}`,
      );
    },
  };
}

function sumByDay(days: DaySpent[]): DaySpent[] {
  const sums = new Map<string, DaySpent>();
  for (const entry of days) {
    const known = sums.get(entry.day);
    sums.set(entry.day, known ? { ...known, ...addSpent(known, entry) } : entry);
  }
  return [...sums.values()].sort((a, b) => a.day.localeCompare(b.day));
}
