/** What the API's methods on grants do. */
import type { Caller, Handlers } from '../../api/server.ts';
import type { GrantDraft } from '../../model/grant.ts';
import { describeError, Problem, refuse } from '../../model/problem.ts';
import { realPath } from '../../system/real-path.ts';
import { proofFor } from '../runtime/call-proof.ts';
import { resolveDirectory } from '../runtime/directories.ts';
import { originOf } from '../runtime/origin.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { checkCover, toGrant } from './from-draft.ts';
import { loadGrants, type PlacedDraft } from './load.ts';
import { reconsider } from './policy/index.ts';
import { wouldCover } from './policy/judge.ts';
import { proposeGrant } from './propose.ts';

const TRIED_ENTRIES = 5000;

type GrantMethod = Extract<keyof Handlers, `grant/${string}`>;

export function createGrantHandlers(supervisor: Supervisor): Pick<Handlers, GrantMethod> {
  const { store, clock, newId } = supervisor.options;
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

  return {
    'grant/add': (draft, caller) => {
      const grant = toGrant(draft, { id: newId(), dir: place(draft, caller).dir, now: clock.now() });
      grants.add([grant], proofFor(caller, grant));
      reconsiderInbox();
      return store.grants.byId(grant.id) ?? refuse('grant', 'it was not saved.');
    },
    'grant/load': ({ file, drafts }, caller) => {
      const loaded = loadGrants(
        supervisor,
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
      if (grants.all.some((grant) => grant.id === id && grant.unreadable)) reconsiderInbox();
      return {};
    },
    'grant/pause': ({ paused }, caller) => {
      grants.setPaused(paused, proofFor(caller, {}));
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
  };
}
