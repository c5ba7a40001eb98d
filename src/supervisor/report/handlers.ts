/** Gathers the report from the store, so that it wakes no session and covers the archived ones. */
import type { Handlers } from '../../api/server.ts';
import { Checkout } from '../../git/git.ts';
import type { BacklogStatus } from '../../model/backlog.ts';
import { LIMITS } from '../../model/limits.ts';
import { type PastLanding, REPORT_REACH_MS, type Report } from '../../model/report.ts';
import type { Session } from '../../model/session.ts';
import type { Ledger } from '../../store/ledger.ts';
import type { Environment } from '../../system/environment.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { notLandedSince } from './not-landed.ts';

export function createReportHandlers(
  supervisor: Supervisor,
  backlogs: () => BacklogStatus[],
): Pick<Handlers, 'report/read'> {
  const { store, clock } = supervisor.options;
  return {
    'report/read': async (asked, caller) => {
      const since = Math.max(asked.since, clock.now() - REPORT_REACH_MS);
      const sessions = store.records.changedSince(-1);
      const landings = store.landings.since(since);
      const report = {
        since,
        until: clock.now(),
        notLanded: notLandedSince(since, sessions, supervisor.inbox(), backlogs()),
        denied: deniedSince(since, store.ledger),
        reviews: sessions.flatMap((session) => reviewSince(since, session)),
        spent: store.spending.since(since),
      };
      const landed: Report['landed'] = [];
      for (const { from, ...landing } of landings)
        landed.push({ ...landing, commits: await commitsOf({ ...landing, from }, caller.environment ?? {}) });
      return { ...report, landed };
    },
  };
}

/** Oldest first. The repository may be gone, and a pull request's commit not fetched yet. */
async function commitsOf({ repo, from, commit }: PastLanding, environment: Environment) {
  const range = `${from ?? `${commit}^`}..${commit}`;
  const log = await new Checkout(repo, environment)
    .find('log', '--reverse', '--no-merges', '--no-show-signature', '--format=%H %s', range, '--')
    .catch(() => null);
  return (log ? log.split('\n') : []).map((line) => {
    const [hash = '', ...words] = line.split(' ');
    return { commit: hash, subject: words.join(' ') };
  });
}

/** The most frequent first. */
function deniedSince(since: number, ledger: Ledger): Report['denied'] {
  const groups = new Map<string, Report['denied'][number]>();
  let before: number | undefined;
  do {
    const rows = ledger.list({ decision: 'denied', since, before, limit: LIMITS.ledgerPage });
    for (const {
      request: { session, summary },
      sessionName: name,
      by,
    } of rows) {
      const key = JSON.stringify([session, summary, by]);
      groups.set(key, { session, name, summary, by, count: (groups.get(key)?.count ?? 0) + 1 });
    }
    before = rows.at(-1)?.seq;
  } while (before !== undefined);
  return [...groups.values()].sort((a, b) => b.count - a.count);
}

function reviewSince(
  since: number,
  { id, name, reviewRounds: rounds, lastTurn }: Session,
): Report['reviews'] {
  const endedAt = rounds?.endedAt ?? Infinity;
  if (!rounds || endedAt < since) return [];
  return [
    { session: id, name, rounds, isStale: lastTurn?.purpose === 'work' && lastTurn.startedAt > endedAt },
  ];
}
