/** Takes a session's conversation back, by moving the session onto a shorter copy. The longer one stays whole. */
import type { ConversationPoint, HeldConversation } from '../../model/past-turn.ts';
import { Problem } from '../../model/problem.ts';
import { isLinked } from '../../model/session.ts';
import { tellGoal } from '../goals/policy/reducers.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { holdConversation } from '../step/conversation.ts';
import { letGo } from '../step/link.ts';
import type { Step } from '../step/step.ts';
import { storedOf } from './stored.ts';

/** Has the agent copy its conversation as it was. The session does not change, so this is safe to repeat. */
export async function conversationAt(
  live: LiveSession,
  point: ConversationPoint,
  into?: string,
): Promise<HeldConversation> {
  const { mark, ...held } = point;
  if (mark === null) return { ...held, agentSessionId: null, context: null };
  const { history, stored } = storedOf(live, point.agentSessionId);
  return { ...held, agentSessionId: await history.fork(stored, mark, into) };
}

/** Ends the agent, with what it has left running, so that no late word of its own can follow a move. */
export async function leaveConversation(live: LiveSession): Promise<void> {
  await live.effectsDone();
  live.apply((step) => {
    if (!step.session.turn) letGo(step);
  });
  await live.effectsDone();
}

/** Right after `leaveConversation`. `conversationOf(session)`, taken before, is what moves it back. */
export function moveOnto(step: Step, conversation: HeldConversation): void {
  const { agentSessionId: left, leftConversations = [], link, turn, lastTurn, name } = step.session;
  if (turn || isLinked(link))
    throw new Problem('conflict', `${name} has started again meanwhile. Try again when it is at rest.`);
  holdConversation(step, conversation);
  const known = left ? [...leftConversations, left] : leftConversations;
  step.update({ leftConversations: known.filter((id) => id !== conversation.agentSessionId) });
  // The agent no longer knows what it asked.
  if (lastTurn) step.update({ lastTurn: { ...lastTurn, endsInQuestion: false } });
  // As after a compaction, the next message has to state the goal.
  tellGoal(step, { type: 'compacted' });
}
