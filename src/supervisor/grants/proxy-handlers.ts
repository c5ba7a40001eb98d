/** Judges and records requests that `reeve proxy` passes on, which belong to no session of ours. */

import { toRequest } from '../../agents/new-request.ts';
import type { Handlers } from '../../api/server.ts';
import { judgeByAllowances, judgeByDenials } from '../../grants/judge.ts';
import { keptReply, OUTCOMES } from '../../model/decision.ts';
import type { Supervisor } from '../supervisor.ts';
import { originOf } from './origin.ts';

type ProxyMethod = Extract<keyof Handlers, `proxy/${string}`>;

export function createProxyHandlers({ options, grants }: Supervisor): Pick<Handlers, ProxyMethod> {
  const { store, clock, newId } = options;
  return {
    'proxy/offer': ({ conversation, cwd, environment, ...raised }) => {
      const asker = { id: `proxy:${conversation}`, cwd, environment };
      const now = clock.now();
      const request = toRequest(asker, { ...raised, subagent: null, blocking: true }, { id: newId(), now });
      const [origin, standing] = [originOf(asker, options), grants.standing()];
      const denial = judgeByDenials(request, origin, standing);
      const earlier = store.ledger.latestForKey(asker.id, request.key);
      const isRepeat = earlier?.by === 'grant' && earlier.request.digest === request.digest;
      if (isRepeat && (!denial || earlier.decision === 'denied'))
        return { request: earlier.request, decision: earlier.reply };

      const verdict = denial ?? judgeByAllowances(request, origin, standing);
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
        store.ledger.append({ ...entry, grants: verdict.grants, sessionName: 'proxy', cwd });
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
        store.ledger.append({ ...how, request, sessionName: 'proxy', cwd, at: clock.now() }),
      );
      return {};
    },

    'proxy/outcome': ({ conversation, item, status }) => {
      store.transaction('crash', () => store.ledger.noteOutcome(`proxy:${conversation}`, item, status));
      return {};
    },
  };
}
