import type { HeldConversation } from '../../model/past-turn.ts';
import { handoffSections } from '../moves/handoff.ts';
import { storedOf } from '../moves/stored.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { rememberedSpan } from '../runtime/remembered.ts';

/**
 * Has the agent take its conversation to the directory. Where it cannot, or Reeve cannot make sure that it will
 * work there, this returns a new conversation that starts from a summary.
 */
export async function carryConversation(live: LiveSession, cwd: string): Promise<HeldConversation | null> {
  const { session } = live.record;
  const { catalog, store } = live.services;
  if (!session.agentSessionId || cwd === session.cwd) return null;
  if (catalog.choiceOf(session).agent.history) {
    const { history, stored } = storedOf(live);
    if (!history.move || (await history.move(stored, cwd))) return null;
  }
  const span = rememberedSpan(store, session);
  const briefing = [
    'This work was begun in another conversation.',
    ...handoffSections(store, session, { span, goal: session.goal, files: null }),
    'Check what is done before you rely on it.',
  ].join('\n\n');
  return { agentSessionId: null, clearedBy: session.clearedBy, briefing };
}
