/** The question of trust would otherwise come only when a task starts, perhaps in the night. */
import type { TaskDraft } from '../../model/backlog.ts';
import type { Environment } from '../../system/environment.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { trustOf } from '../runtime/trust.ts';

export function trustWarning(
  supervisor: Supervisor,
  { agent, cwd }: Pick<TaskDraft['run'], 'agent' | 'cwd'>,
  client: Environment,
): string | undefined {
  const { catalog, store } = supervisor.options;
  const session = supervisor.draft('', { agent, cwd }, client);
  const environment = { ...client, ...session.environment };
  const { place, untrusted, earlier } = trustOf(
    session,
    catalog.choose(agent, client).agent,
    environment,
    store.ledger,
  );
  if (untrusted.length === 0 || earlier) return undefined;
  return `The tasks for ${agent} will wait until you say whether it may load the settings of ${place}. To be asked now, start a session of it there.`;
}
