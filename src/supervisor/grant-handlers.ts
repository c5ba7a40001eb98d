/** What the API's methods on grants, the ledger and the time away do. */
import { z } from 'zod';
import type { Caller, Handlers } from '../api/server.ts';
import { checkCover, refuse } from '../grants/check.ts';
import { wouldCover } from '../grants/judge.ts';
import { proposeGrant } from '../grants/propose.ts';
import type { GrantDraft } from '../model/grant.ts';
import { describeError, Problem } from '../model/problem.ts';
import { addSpent, growthOf, NOTHING_SPENT, Spent } from '../model/spending.ts';
import { realPath } from '../system/real-path.ts';
import { resolveDirectory } from './directories.ts';
import type { PlacedDraft } from './grant-book.ts';
import { originOf } from './origin.ts';
import { receiptFor } from './receipt.ts';
import { reconsider } from './reducers/unasked.ts';
import type { Supervisor } from './supervisor.ts';

const TRIED_ENTRIES = 5000;

const Seen = z.object({ at: z.number(), total: Spent });

export type GrantMethod = Extract<keyof Handlers, `grant/${string}` | `ledger/${string}` | `away/${string}`>;

export function createGrantHandlers(supervisor: Supervisor): Pick<Handlers, GrantMethod> {
  const { store, clock } = supervisor.options;
  const { grants } = supervisor;

  function place(draft: GrantDraft, caller: Caller): PlacedDraft {
    if ((draft.session === undefined) === (draft.dir === undefined))
      refuse('scope', 'a grant is for one session or one dir. Give one of the two.');
    try {
      const environment = supervisor.environmentOf(caller);
      const dir = draft.session
        ? supervisor.runner(draft.session).record.session.cwd
        : resolveDirectory(draft.dir ?? '', environment);
      return { draft, dir: realPath(dir) ?? dir };
    } catch (error) {
      return refuse(draft.session ? 'session' : 'dir', describeError(error));
    }
  }

  /** A new grant, or the end of a pause, also applies to the requests that are waiting. */
  function reconsiderInbox(): void {
    for (const runner of supervisor.runners.awake()) {
      if (runner.record.requests.length > 0) runner.applyInTurn(reconsider);
    }
  }

  const totalSpent = () => store.spending.days().reduce(addSpent, NOTHING_SPENT);

  return {
    'grant/add': (draft, caller) => {
      const { id } = grants.add(place(draft, caller), (grant) => receiptFor(caller, grant));
      reconsiderInbox();
      return store.grants.byId(id) ?? refuse('grant', 'it was not saved.');
    },
    'grant/load': ({ file, drafts }, caller) => {
      const loaded = grants.load(
        file,
        drafts.map((draft) => () => place(draft, caller)),
      );
      reconsiderInbox();
      return loaded.flatMap(({ id }) => store.grants.byId(id) ?? []);
    },
    'grant/list': () => grants.list(),
    'grant/revoke': ({ grant: id }) => {
      if (!store.grants.byId(id))
        throw new Problem('not-found', `There is no grant "${id}". \`reeve grant ls\` lists them.`);
      grants.revoke((grant) => grant.id === id, 'you revoked it');
      return {};
    },
    'grant/pause': ({ paused }, caller) => {
      grants.setPaused(paused, receiptFor(caller, {}));
      if (!paused) reconsiderInbox();
      // Every step has a goal follow the pause.
      for (const runner of supervisor.runners.awake()) {
        if (runner.record.session.goal) runner.applyInTurn(() => {});
      }
      return {};
    },
    'grant/propose': ({ request: id }) => {
      const request = supervisor.inbox().find((candidate) => candidate.id === id);
      if (!request) throw new Problem('conflict', 'That request is no longer open.');
      return proposeGrant(
        request,
        originOf(supervisor.runner(request.session).record.session, supervisor.options),
      );
    },
    'grant/try': (draft, caller) => {
      const grant = {
        cover: draft.cover,
        deny: draft.deny ?? false,
        session: draft.session ?? null,
        dir: place(draft, caller).dir,
      };
      checkCover(grant.cover, grant.deny);
      const past = store.ledger.list({ session: draft.session, limit: TRIED_ENTRIES });
      const covered = past.filter(({ request, cwd }) =>
        wouldCover(
          grant,
          request,
          originOf({ id: request.session, cwd, environment: {} }, supervisor.options),
        ),
      );
      const waiting = supervisor.runners
        .awake()
        .flatMap(({ record: { session, requests } }) =>
          requests
            .filter((request) => wouldCover(grant, request, originOf(session, supervisor.options)))
            .map(({ id }) => id),
        );
      return { tried: past.length, covered: covered.length, latest: covered.slice(0, 50), waiting };
    },

    'ledger/list': (filter) => store.ledger.list(filter),

    'away/seen': () => {
      store.transaction('crash', () => store.marks.set('seen', { at: clock.now(), total: totalSpent() }));
      return {};
    },
    'away/read': () => {
      const seen = store.marks.get('seen', Seen);
      if (!seen) return null;
      const changed = store.records.changedSince(seen.at);
      return {
        since: seen.at,
        finished: changed.filter(({ state, unread }) => state === 'idle' && unread).map(({ id }) => id),
        failed: changed.filter(({ state }) => state === 'failed').map(({ id }) => id),
        waiting: supervisor.inbox().length,
        decidedByGrants: store.ledger.countByGrants(seen.at),
        spent: growthOf(seen.total, totalSpent()),
      };
    },
  };
}
