import type { History, Stored } from '../../agents/history.ts';
import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import { pauseGoal } from '../goals/policy/reducers.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { addHistory, goElsewhere, lastShown } from '../step/elsewhere.ts';
import { letGo } from '../step/link.ts';
import { holdQueued } from '../step/outbox.ts';

export function checkAtRest(session: Session): void {
  if (busyWith({ session }, ...AGENT_WORK, 'opening', 'rewind', 'review'))
    throw new Problem('conflict', `${session.name} is at work. Wait for it, or interrupt it.`);
}

/** A session's conversation as its agent has it stored. */
export function storedOf(
  live: LiveSession,
  agentSessionId = live.record.session.agentSessionId,
): { history: History; stored: Stored } {
  const { session } = live.record;
  const { agent, profile } = live.services.catalog.choiceOf(session);
  const { cwd, name } = session;
  if (!agent.history)
    throw new Problem(
      'usage',
      `${agent.name} gives no access to its stored sessions. Hand the work off instead.`,
    );
  if (!agentSessionId)
    throw new Problem('conflict', `${name} has no conversation yet. Send it a message first.`);
  const environment = live.environment();
  return {
    history: agent.history,
    stored: {
      agentSessionId,
      cwd,
      environment,
      executable: profile.executable,
      trusted: session.applied?.trusted,
    },
  };
}

/** Two processes on one conversation would each write a history of their own, so Reeve steps back, and throws. */
export async function checkNobodyDrives(live: LiveSession): Promise<undefined> {
  const { session } = live.record;
  if (
    session.elsewhere ||
    session.turn ||
    !session.agentSessionId ||
    !live.services.catalog.choiceOf(session).agent.history
  )
    return;
  const { history, stored } = storedOf(live);
  const driver = await history.driver(stored).catch(() => null);
  if (!driver?.isCertain) return;
  const { where } = driver;
  const why = `This conversation is open in ${where}. Reeve takes it back when that ends.`;
  const { items } = await history.read(stored).catch(() => ({ items: [] }));
  live.applyInTurn((step) => {
    if (step.session.elsewhere) return;
    holdQueued(step, why);
    pauseGoal(step, why);
    letGo(step);
    if (step.session.link === 'opening') step.update({ link: 'closed', compactQueued: false });
    // Without an item in common, as in a fork with new ids, all of it counts as shown.
    const shown = lastShown(step, items);
    if (shown >= 0) addHistory(step, items.slice(shown + 1));
    goElsewhere(step, { how: 'process', where, readUpTo: items.at(-1)?.id ?? null });
  });
  throw new Problem('conflict', why);
}
