/** Judges and records requests that `reeve proxy` passes on, which belong to no session of ours. */

import { toRequest } from '../../agents/new-request.ts';
import type { Handlers } from '../../api/server.ts';
import { repositoryOf } from '../../git/layout.ts';
import { keptReply, OUTCOMES } from '../../model/decision.ts';
import { originOf } from '../runtime/origin.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { judgeByAllowances, judgeByDenials } from './policy/judge.ts';

type ProxyMethod = Extract<keyof Handlers, `proxy/${string}`>;

export function createProxyHandlers({ options, grants }: Supervisor): Pick<Handlers, ProxyMethod> {
  const { store, clock, newId } = options;
  return {
    'proxy/offer': ({ conversation, cwd, environment, ...raised }) => {
      const asker = { id: `proxy:${conversation}`, cwd, environment };
      const now = clock.now();
      const request = toRequest(asker, { ...raised, subagent: null, blocking: true }, { id: newId(), now });
      const [origin, snapshot] = [originOf(asker, options), grants.snapshot()];
      const denial = judgeByDenials(request, origin, snapshot);
      const earlier = store.ledger.latestForKey(asker.id, request.key);
      const isRepeat = earlier?.by === 'grant' && earlier.request.digest === request.digest;
      if (isRepeat && (!denial || earlier.decision === 'denied'))
        return { request: earlier.request, decision: earlier.reply };

      const verdict = denial ?? judgeByAllowances(request, origin, snapshot);
      if (verdict.type === 'pick') return { request, decision: null };
      if (verdict.type === 'ask')
        return { request: { ...request, whyAsked: verdict.why ?? undefined }, decision: null };
      const { decision, uses } = verdict;
      store.transaction('power-loss', () => {
        for (const id of uses) store.grants.use(id, now);
        const entry = {
          request,
          decision: OUTCOMES[decision.type],
          by: 'grant',
          reply: decision,
          at: now,
        } as const;
        store.ledger.append({
          ...entry,
          grants: verdict.grants,
          sessionName: 'proxy',
          cwd,
          repo: repositoryOf(cwd),
        });
      });
      grants.reread(uses);
      return { request, decision };
    },

    'proxy/record': ({ request, cwd, decision }) => {
      if (store.ledger.forRequest(request.id)) return {};
      const how = decision
        ? ({ decision: OUTCOMES[decision.type], by: 'person', reply: keptReply(request, decision) } as const)
        : ({ decision: 'withdrawn', by: 'agent', reply: null } as const);
      store.transaction('power-loss', () =>
        store.ledger.append({
          ...how,
          request,
          sessionName: 'proxy',
          cwd,
          repo: repositoryOf(cwd),
          at: clock.now(),
        }),
      );
      return {};
    },

    'proxy/outcome': ({ conversation, item, status }) => {
      store.transaction('crash', () => store.ledger.noteOutcome(`proxy:${conversation}`, item, status));
      return {};
    },
  };
}
