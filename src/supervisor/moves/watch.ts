import type { Conversation, Elsewhere } from '../../model/elsewhere.ts';
import type { Environment } from '../../system/environment.ts';
import { deriveName } from '../runtime/names.ts';
import type { NewSession } from '../runtime/new-session.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { open } from '../step/advance.ts';
import { goElsewhere } from '../step/elsewhere.ts';
import type { Step } from '../step/step.ts';

interface Sighting {
  /** An agent or a profile. */
  agent: string;
  conversation: Pick<Conversation, 'agentSessionId' | 'title' | 'cwd'>;
  elsewhere: Elsewhere;
  environment: Environment;
}

/**
 * Lists a conversation that runs in a server or a terminal of the person's, and joins it unless it is joined.
 * Returns its runner, or null if Reeve drives it itself or the person has stopped watching it.
 */
export function watch(
  supervisor: Supervisor,
  { agent, conversation, elsewhere, environment }: Sighting,
): Runner | null {
  const { agentSessionId, title, cwd } = conversation;
  const { catalog, newId } = supervisor.options;
  function join(step: Step): void {
    step.update({ agentSessionId });
    goElsewhere(step, elsewhere);
    open(step);
  }

  const known = supervisor.holderOf(catalog.choose(agent, environment).agent.name, agentSessionId);
  if (known) {
    const { link, elsewhere: before } = known.record.session;
    const isWatched = before?.how === elsewhere.how;
    if (link === 'closed' || (link === 'stopped' && !isWatched)) known.apply(join);
    else if (!isWatched || link === 'stopped') return null;
    return known;
  }
  const id = newId();
  const params: NewSession = {
    agent,
    cwd,
    name: deriveName(title, cwd, supervisor.names()),
    isWatched: true,
  };
  supervisor.create(id, params, environment, {
    begin: join,
    variables: supervisor.environments.recovered(id),
  });
  return supervisor.runner(id);
}
