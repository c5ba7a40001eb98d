/** Clearing a context is letting go of the agent's conversation, which works alike on every agent. */

import type { Caller } from '../../api/server.ts';
import { busyWith } from '../../model/busy.ts';
import { Problem } from '../../model/problem.ts';
import { pauseGoal, tellGoal } from '../goals/policy/reducers.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { noteCleared } from '../step/conversation.ts';
import { checkOwned } from '../step/elsewhere.ts';
import { holdAll } from '../step/outbox.ts';
import type { Step } from '../step/step.ts';

const REASON = 'The context was cleared.';

/** The conversation is forgotten only once the agent has let go of it, or its work could never be stopped. */
export async function clearContext(supervisor: Supervisor, id: string, caller: Caller): Promise<object> {
  const runner = supervisor.runner(id);
  const { session } = runner.record;
  checkOwned(session);
  if (session.rewinding)
    throw new Problem('conflict', `${session.name} is being rewound. Clear it after that.`);
  if (session.agentSessionId === null && session.link !== 'opening') return {};
  runner.apply((step) => {
    holdAll(step, REASON);
    pauseGoal(step, REASON);
  });
  await supervisor.stop(id);
  await runner.until((record) => !busyWith(record, 'checkpoint'));
  return supervisor.apply(id, caller, (step) => forget(step, session.link === 'stopped'));
}

function forget(step: Step, staysStopped: boolean): void {
  if (step.session.link !== 'stopped')
    throw new Problem('conflict', 'The session was resumed meanwhile, so its context stays. Clear it again.');
  const link = staysStopped ? 'stopped' : 'closed';
  step.update({ link, agentSessionId: null, activity: 'Context cleared' });
  // The agent no longer knows what it asked.
  const { lastTurn } = step.session;
  if (lastTurn) step.update({ lastTurn: { ...lastTurn, endsInQuestion: false } });
  // As after a compaction, the next message has to state the goal.
  tellGoal(step, { type: 'compacted' });
  noteCleared(step, 'Context cleared. The agent remembers nothing above this line.');
}
