/** Sessions in the person's own terminals, which report through hooks. */
import type { ReceiveHook } from '../../api/hook-server.ts';
import { pick } from '../../system/environment.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { open } from '../step/advance.ts';
import { addHistory } from '../step/elsewhere.ts';
import { watch } from './watch.ts';

/** Joins those again that the last supervisor let go of, and returns what takes the hooks' calls. */
export function attendToHooks(supervisor: Supervisor): ReceiveHook {
  const { catalog, environment: own } = supervisor.options;
  for (const runner of supervisor.runners.awake()) {
    const { link, elsewhere } = runner.record.session;
    if (elsewhere?.how === 'hooks' && link === 'closed') runner.applyInTurn(open);
  }

  return async ({ agent: name, ...call }, caller) => {
    const { agent } = catalog.choose(name, own);
    const sighted = agent.hooks?.sight(call);
    if (!sighted) return '';
    const { conversation, elsewhere } = sighted;
    // The rest of a hook's environment belongs to that one process.
    const others = Object.keys(own).filter((variable) => !agent.homeVariables.includes(variable));
    const environment = { ...pick(own, others), ...pick(call.environment, ['PATH', ...agent.homeVariables]) };

    const isNew = () => !supervisor.holderOf(agent.name, conversation.agentSessionId);
    // A conversation that has only just begun has nothing stored.
    const earlier = isNew()
      ? await agent.history?.read({ ...conversation, environment }).catch(() => null)
      : null;
    const items = (isNew() && earlier?.items) || [];
    const title = conversation.title || (items.find(({ kind }) => kind === 'message')?.text ?? '');
    const runner = watch(supervisor, {
      agent: name,
      conversation: { ...conversation, title },
      elsewhere,
      environment,
    });
    if (!runner) return '';
    if (items.length > 0) runner.apply((step) => addHistory(step, items));
    await runner.effectsDone();
    return caller.signal.aborted ? '' : sighted.deliver(caller);
  };
}
