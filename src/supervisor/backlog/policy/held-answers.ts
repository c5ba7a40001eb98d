/**
 * A task that stood at a request has given up its place. The person's answer would set it to work at once, so that is
 * on record as ever, and goes to the agent when the task has a place again.
 */
import { AGENT_WORK, busyWith } from '../../../model/busy.ts';
import type { Policy, Step } from '../../step/step.ts';
import { FOR_PLACE } from './schedule.ts';

export const heldAnswersPolicy: Policy = {
  decide(step) {
    const held = step.session.heldAnswers ?? [];
    if (mustWait(step)) hold(step, held);
    else if (held.length > 0) release(step, held);
  },
};

/** With a further request open it still needs the person, and so neither has a place nor counts as working. */
function mustWait(step: Step): boolean {
  const { session, requests, around } = step;
  if (!session.task || requests.length > 0 || around.phase === 'ending') return false;
  return busyWith(step, ...AGENT_WORK) !== undefined && around.lacksPlace(step.record);
}

function hold(step: Step, held: string[]): void {
  const decided = step.decisions.filter(({ by, request }) => by === 'person' && request.blocking);
  const keys = [...new Set([...held, ...decided.map(({ request }) => request.key)])];
  if (keys.length === 0) return;
  for (const effect of step.effects)
    if (effect.type === 'answer' && keys.includes(effect.key))
      step.around.answersInMemory.set(effect.key, effect.decision);
  takeBack(step, keys);
  step.update({ heldAnswers: keys, activity: FOR_PLACE });
}

function release(step: Step, held: string[]): void {
  // An agent that is being joined again repeats its request, and must not get two answers.
  takeBack(step, held);
  const isAtWork = busyWith(step, ...AGENT_WORK) !== undefined;
  if (isAtWork && step.session.link === 'opening') return;
  step.update({ heldAnswers: [] });
  if (!isAtWork || step.session.link !== 'open') return;
  if (step.session.activity === FOR_PLACE) step.update({ activity: 'Working' });
  for (const key of held) {
    const decision = step.around.earlierDecision(key)?.reply ?? step.around.answersInMemory.get(key);
    if (decision) step.effects.push({ type: 'answer', key, decision });
  }
}

function takeBack({ effects }: Step, keys: string[]): void {
  const others = effects.filter((effect) => effect.type !== 'answer' || !keys.includes(effect.key));
  effects.splice(0, effects.length, ...others);
}
