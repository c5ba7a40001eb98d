import type { History, Stored } from '../../agents/history.ts';
import { Problem } from '../../model/problem.ts';
import type { Attended } from '../attendant.ts';
import { environmentFor } from '../environments.ts';
import type { Roster } from '../roster.ts';

/** A session's conversation as its agent has it stored. */
export function storedOf(
  { record: { session }, clientEnvironment }: Attended,
  roster: Roster,
): { history: History; stored: Stored } {
  const { agent, profile } = roster.lineupOf(session);
  const { agentSessionId, cwd, name } = session;
  if (!agent.history)
    throw new Problem(
      'usage',
      `${agent.name} gives no access to its stored sessions. Hand the work off instead.`,
    );
  if (!agentSessionId)
    throw new Problem('conflict', `${name} has no conversation yet. Send it a message first.`);
  const environment = environmentFor(session, agent, clientEnvironment);
  return {
    history: agent.history,
    stored: { agentSessionId, cwd, environment, executable: profile.executable },
  };
}

/** Two processes on one conversation would each write a history of their own. */
export async function checkNobodyDrives(attended: Attended, roster: Roster): Promise<void> {
  const { session } = attended.record;
  if (session.elsewhere || session.turn || !session.agentSessionId || !roster.lineupOf(session).agent.history)
    return;
  const { history, stored } = storedOf(attended, roster);
  const driver = await history.driver(stored).catch(() => null);
  if (driver?.isCertain)
    throw new Problem(
      'conflict',
      `This conversation is open in ${driver.where}. End that, then resume the session.`,
    );
}
