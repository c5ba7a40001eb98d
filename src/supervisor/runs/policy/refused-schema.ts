/** An API may refuse a valid schema, or the forced tool call that stands for it. The message states it too. */
import type { TurnOutcome } from '../../../agents/contract.ts';
import type { Turn } from '../../../model/turn.ts';
import { queueFirst } from '../../step/go-on.ts';
import type { Step } from '../../step/step.ts';
import { endTurn } from '../../step/turn-end.ts';

const ABOUT_THE_SCHEMA = /schema|response.?format|text\.format|tool.?choice|structured.?output/i;
const GO_ON =
  'Your last turn was cut short. Go on with the task above, and give your final answer as text: one JSON value, valid by the JSON Schema stated there.';

/** Returns whether it has ended the turn. A message that the agent has is not sent again, and one that it dropped is. */
export function goOnWithoutSchema(step: Step, turn: Turn, outcome: TurnOutcome): boolean {
  const { run } = step.record;
  const { terms, phase, message: id } = turn;
  if (!run || run.ending || !terms?.schema?.type || phase === 'interrupting') return false;
  if (outcome.status !== 'failed' || outcome.cause !== 'other' || !step.session.capabilities.structuredOutput)
    return false;
  const unread = step.outbox.find((message) => message.id === id);
  if (!ABOUT_THE_SCHEMA.test(outcome.reason) || (unread && unread.delivery !== 'held')) return false;

  endTurn(step, 'failed', outcome.cause);
  step.putRun({ ...run, isSchemaRefused: true });
  const [, words] = /\((.*)\)/.exec(outcome.reason) ?? [];
  step.notice(
    'warning',
    `The model could not be held to the schema (${words ?? outcome.reason}), so it is only stated.`,
  );
  if (unread) step.putMessage({ ...unread, schema: {}, delivery: 'queued', note: null });
  else queueFirst(step, { ...terms, schema: {}, id: step.around.newId(), text: GO_ON });
  return true;
}
