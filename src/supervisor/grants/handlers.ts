/** What the API's methods on grants do. */

import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Caller, Handlers } from '../../api/server.ts';
import { layoutOf, repositoryOf } from '../../git/layout.ts';
import { checkInTime } from '../../model/decision.ts';
import type { GrantDraft } from '../../model/grant.ts';
import { describeError, Problem, refuse } from '../../model/problem.ts';
import type { Request } from '../../model/request.ts';
import { realPath } from '../../system/real-path.ts';
import { proofFor } from '../runtime/call-proof.ts';
import { resolveDirectory } from '../runtime/directories.ts';
import { originOf } from '../runtime/origin.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { decide } from '../step/inbox.ts';
import type { Origin } from '../step/surroundings.ts';
import { followFiles } from './follow.ts';
import { toGrant } from './from-draft.ts';
import { loadGrants, type PlacedDraft } from './load.ts';
import { checkCover } from './policy/check-cover.ts';
import { reconsider } from './policy/index.ts';
import { wouldCover } from './policy/judge.ts';
import { proposeGrant } from './propose.ts';
import { coversOffered, offerFor, standingGrant } from './standing/offer.ts';
import { PastDecisions } from './standing/past-decisions.ts';
import { suggestionsFor } from './standing/suggest.ts';

const TRIED_ENTRIES = 5000;
const MOST_SUGGESTED = 30;

type GrantMethod = Extract<keyof Handlers, `grant/${string}`>;

export function createGrantHandlers(supervisor: Supervisor): Pick<Handlers, GrantMethod> {
  const { store, clock, newId } = supervisor.options;
  const { grants } = supervisor;
  const history = new PastDecisions(store.ledger, supervisor.options);
  const watchFollowed = followFiles(supervisor);

  function place(draft: GrantDraft, caller: Caller): PlacedDraft {
    const [scope, ...others] = (['session', 'dir', 'repo'] as const).filter(
      (key) => draft[key] !== undefined,
    );
    if (!scope || others.length > 0)
      refuse('scope', 'a grant is for one session, one dir or one repo. Give one of the three.');
    try {
      const environment = supervisor.environmentOf(caller);
      const named = draft.session
        ? supervisor.runner(draft.session).record.session.cwd
        : resolveDirectory(draft.dir ?? draft.repo ?? '', environment);
      const dir = realPath(named) ?? named;
      if (scope !== 'repo') return { draft, dir };
      const { main, root } = layoutOf(dir) ?? { main: dir, root: dir };
      return { draft, dir: main, root };
    } catch (error) {
      return refuse(scope, describeError(error));
    }
  }

  function openRequest(id: string): Request {
    const request = supervisor.inbox().find((candidate) => candidate.id === id);
    if (!request) throw new Problem('conflict', 'That request is no longer open.');
    return request;
  }

  /** A new grant, or the end of a pause, also applies to the requests that are waiting. */
  function reconsiderInbox(): void {
    for (const runner of supervisor.runners.awake()) {
      if (runner.record.requests.length > 0) runner.applyInTurn(reconsider);
    }
  }

  return {
    'grant/add': (draft, caller) => {
      const grant = toGrant(draft, { ...place(draft, caller), id: newId(), now: clock.now() });
      const twin = grants.twinOf(grant);
      if (twin) return twin;
      grants.add([grant], proofFor(caller, grant));
      reconsiderInbox();
      return store.grants.byId(grant.id) ?? refuse('grant', 'it was not saved.');
    },
    'grant/load': ({ drafts, ...file }, caller) => {
      const loaded = loadGrants(
        supervisor,
        file,
        drafts.map((draft) => () => place(draft, caller)),
      );
      watchFollowed();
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
      const request = openRequest(id);
      return proposeGrant(request, supervisor.runner(request.session).origin());
    },
    'grant/offer': ({ request }) => offerFor(supervisor, history, openRequest(request)),
    'grant/always': ({ request: id, digest, covers, notAfter }, caller) => {
      const now = clock.now();
      checkInTime(notAfter, now);
      const request = openRequest(id);
      const offer = coversOffered(supervisor, request);
      if (typeof offer.covers === 'string')
        throw new Problem('conflict', `No standing grant is offered, as ${offer.covers}. Nothing was done.`);
      if (!isDeepStrictEqual(offer.covers, covers))
        throw new Problem(
          'conflict',
          'The offer has changed since it was shown, so nothing was done. Read it again.',
        );
      const made = covers.map((cover) => standingGrant(cover, offer.repo, { id: newId(), now }));
      grants.checkRoomFor(made.length);
      // The approval goes first, so that a crash in between leaves less allowed than the person meant, and never more.
      const approving = { ...caller, callId: undefined };
      supervisor.apply(request.session, approving, (step) =>
        decide(step, request, { type: 'approve' }, digest),
      );
      grants.add(made, proofFor(caller, made));
      reconsiderInbox();
      return made;
    },
    'grant/suggest': async ({ repo }, caller) => {
      const repos =
        repo === undefined
          ? (await history.repositories()).filter((each) => existsSync(each))
          : [repositoryOf(resolveDirectory(repo, supervisor.environmentOf(caller)))];
      const snapshot = grants.snapshot();
      const found = await Promise.all(
        repos.map(async (each) => suggestionsFor(await history.in(each), snapshot)),
      );
      return found
        .flat()
        .sort((a, b) => b.saved - a.saved)
        .slice(0, MOST_SUGGESTED);
    },
    'grant/try': (draft, caller) => {
      const { dir } = place(draft, caller);
      const grant = {
        cover: draft.cover,
        deny: draft.deny ?? false,
        session: draft.session ?? null,
        dir,
        repo: draft.repo === undefined ? undefined : dir,
        always: draft.always,
      };
      checkCover(grant.cover, grant.deny);
      const past = store.ledger.list({ session: draft.session, limit: TRIED_ENTRIES });
      const origins = new Map<string, Origin>();
      function originAt(asker: { id: string; cwd: string; repo?: string }): Origin {
        const origin =
          origins.get(asker.id + asker.cwd) ?? originOf({ ...asker, environment: {} }, supervisor.options);
        origins.set(asker.id + asker.cwd, origin);
        // Its worktree may be gone by now.
        return { ...origin, repo: origin.firstRepo };
      }
      const covered = past.filter(({ request, cwd, repo }) =>
        wouldCover(grant, request, originAt({ id: request.session, cwd, repo })),
      );
      const waiting = supervisor.runners
        .awake()
        .flatMap((runner) =>
          runner.record.requests
            .filter((request) => wouldCover(grant, request, runner.origin()))
            .map(({ id }) => id),
        );
      return { tried: past.length, covered: covered.length, latest: covered.slice(0, 50), waiting };
    },
  };
}
