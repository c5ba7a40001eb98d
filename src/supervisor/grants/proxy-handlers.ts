/** Judges and records requests that `reeve proxy` passes on, which belong to no session of ours. */

import { toRequest } from '../../agents/new-request.ts';
import type { Handlers } from '../../api/server.ts';
import { repositoryOf } from '../../git/layout.ts';
import { keptReply, OUTCOMES } from '../../model/decision.ts';
import { describeError } from '../../model/problem.ts';
import type { Request } from '../../model/request.ts';
import { growthOf, NOTHING_SPENT, type Spent } from '../../model/spending.ts';
import { originOf } from '../runtime/origin.ts';
import type { Payer } from '../runtime/side-call.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { askToPick } from './ask-to-pick.ts';
import { judge, judgeByAllowances, judgeByDenials } from './policy/judge.ts';
import { decisionByPick, type PickedDecision } from './policy/pick.ts';

type ProxyMethod = Extract<keyof Handlers, `proxy/${string}`>;

export function createProxyHandlers(supervisor: Supervisor): Pick<Handlers, ProxyMethod> {
  const { options, grants } = supervisor;
  const { store, clock, newId, catalog } = options;

  function commit(request: Request, cwd: string, by: Omit<PickedDecision, 'fact'> & { fact?: string }): void {
    const { decision, uses, fact } = by;
    const at = clock.now();
    store.transaction('power-loss', () => {
      for (const id of uses) store.grants.use(id, at);
      const how = {
        decision: OUTCOMES[decision.type],
        by: 'grant',
        reply: decision,
        grants: by.grants,
        fact,
      } as const;
      store.ledger.append({ ...how, request, sessionName: 'proxy', cwd, repo: repositoryOf(cwd), at });
    });
    grants.reread(uses);
  }

  function paidByTheDay(): Payer {
    const { services } = supervisor;
    const totals = new Map<string, Spent>();
    return {
      services,
      pay(counter, total) {
        const growth = growthOf(totals.get(counter) ?? NOTHING_SPENT, total);
        try {
          store.transaction('crash', () => store.spending.addToDay(clock.now(), growth));
          totals.set(counter, total);
          services.publish([{ type: 'today', today: store.spending.dayAt(clock.now()) }]);
        } catch (error) {
          options.log(`the spending of a pick was not saved: ${describeError(error)}`);
        }
      },
    };
  }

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
      if (verdict.type === 'pick') return { request, decision: null, mayPick: true };
      if (verdict.type === 'ask')
        return { request: { ...request, whyAsked: verdict.why ?? undefined }, decision: null };
      commit(request, cwd, verdict);
      return { request, decision: verdict.decision };
    },

    'proxy/pick': async ({ request, cwd, environment, agent, objective }, caller) => {
      const judged = () =>
        judge(request, originOf({ id: request.session, cwd, environment }, options), grants.snapshot());
      const verdict = judged();
      if (verdict.type !== 'pick') return { decision: null, whyNot: 'its grant no longer holds' };
      const client = supervisor.environmentOf(caller);
      // A profile of that name may be another account than the one behind the proxy.
      const helper = {
        agent: catalog.choose(agent, client).agent,
        environment: { ...client, ...environment },
        model: undefined,
      };
      const asked = { request, chosen: verdict.chosen, objective, signal: new AbortController().signal };
      const pick = await askToPick(paidByTheDay(), helper, asked).catch((error) => ({
        refused: describeError(error),
      }));
      if (store.ledger.forRequest(request.id))
        return { decision: null, whyNot: 'the question was withdrawn' };
      const result = decisionByPick(request, judged(), pick);
      if (typeof result === 'string') return { decision: null, whyNot: result };
      commit(request, cwd, result);
      return { decision: result.decision };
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
