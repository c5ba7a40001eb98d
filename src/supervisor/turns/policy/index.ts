/** Keeps a record of each turn, and has a checkpoint taken at both of its ends. */
import { busyWith } from '../../../model/busy.ts';
import type { Message } from '../../../model/message.ts';
import { isLinked } from '../../../model/session.ts';
import type { Policy, Step } from '../../step/step.ts';
import { noteBeginning, noteEnd, noteRecovery, noteTurnsFromElsewhere } from './records.ts';
import { checkpointsOf, stopWaiting, updateCheckpoints, whyNoneIsTaken } from './state.ts';

export const turnPolicy: Policy = {
  hear(step, event) {
    if (event.type === 'turn-recorded') noteBeginning(step, event.turn, event.message);
    else if (event.type === 'turn-over') noteEnd(step, event.turn);
    else if (event.type === 'recovered') noteRecovery(step);
    else if (event.type === 'agent-starting') prepare(step);
  },
  decide(step) {
    noteTurnsFromElsewhere(step);
    const { link } = step.session;
    const { isFirstDue, waiting } = checkpointsOf(step);
    if (isFirstDue && !isLinked(link)) updateCheckpoints(step, { isFirstDue: false });
    if (waiting && (link !== 'open' || !busyWith(step, 'queued-message', 'goal'))) stopWaiting(step);
  },
  holdsTurn,
};

function prepare(step: Step): void {
  if (step.session.elsewhere || checkpointsOf(step).last || !step.around.takesCheckpoints()) return;
  updateCheckpoints(step, { isFirstDue: true });
}

/** Only a checkpoint from this very step will do, as the person may have edited since any other. */
function holdsTurn(step: Step, message: Message): boolean {
  const { unclosed, waiting } = checkpointsOf(step);
  if (unclosed.length === 0 && (step.checkpoint || whyNoneIsTaken(step))) return false;
  if (!waiting) updateCheckpoints(step, { waiting: { since: step.around.now, message: message.id } });
  return true;
}
