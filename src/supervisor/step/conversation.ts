/** Which of its agent's conversations a session is on, and where that stands. */
import type { HeldConversation } from '../../model/past-turn.ts';
import type { Session } from '../../model/session.ts';
import type { Step } from './step.ts';

export function conversationOf({ agentSessionId, context, clearedBy = null }: Session): HeldConversation {
  return { agentSessionId, context, clearedBy };
}

export function identified(step: Step, agentSessionId: string): void {
  const { point } = step.session;
  step.update({ agentSessionId, ...(point && point.agentSessionId !== agentSessionId && { point: null }) });
}

export function pointReported(step: Step, mark: string | null): void {
  const { agentSessionId } = step.session;
  if (agentSessionId) step.update({ point: { ...conversationOf(step.session), agentSessionId, mark } });
}

export function noteCleared(step: Step, text: string): void {
  const clearedBy = step.around.newId();
  step.update({ clearedBy, context: null, point: null });
  step.notice('info', text, clearedBy);
}
