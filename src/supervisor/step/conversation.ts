/** Which of its agent's conversations a session is on, and where that stands. */
import type { HeldConversation } from '../../model/past-turn.ts';
import type { Session } from '../../model/session.ts';
import type { Step } from './step.ts';

/** Its place among what the agent has yet to hear of. */
const BRIEFING = 'briefing';

export function conversationOf({
  agentSessionId,
  context,
  clearedBy = null,
  untold,
}: Session): HeldConversation {
  const briefing = untold?.find(({ item }) => item === BRIEFING)?.report;
  return { agentSessionId, context, clearedBy, ...(briefing && { briefing }) };
}

export function holdConversation(step: Step, conversation: HeldConversation): void {
  const { agentSessionId, context = null, clearedBy = null, briefing: report } = conversation;
  const others = (step.session.untold ?? []).filter(({ item }) => item !== BRIEFING);
  const untold = report ? [{ item: BRIEFING, isRunning: false, report }, ...others] : others;
  step.update({ agentSessionId, context, clearedBy, untold, point: null });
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
  holdConversation(step, { agentSessionId: step.session.agentSessionId, clearedBy });
  step.notice('info', text, clearedBy);
}
