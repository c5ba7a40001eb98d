/** A session that cannot be read from the store. Its rows stay as they are, until the person removes it. */
import { unavailableAgent } from '../../agents/unavailable.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import type { Worktree } from '../../model/work.ts';

const UNSEEN_TURN =
  ' Its turn may go on unseen, on a server that others share. `reeve daemon stop` ends it for certain.';

export interface SetAside {
  /** Stands in for its record. Clients see a failed session, and need to know no more. */
  record: SessionRecord;
  /** The cause and the next step. */
  reason: string;
  worktree: Worktree | undefined;
}

export function setAside(id: string, table: string, remains: Partial<Session>, now: number): SetAside {
  const {
    name = id,
    agent = 'unknown',
    profile = null,
    cwd = '/',
    createdAt = now,
    stateSince = now,
  } = remains;
  const mayWorkOn = remains.turn && remains.capabilities?.survivesCrash;
  const reason = `Session ${name} is set aside, as a row of the store's ${table} cannot be read. \`reeve rm ${id}\` removes it, and \`reeve import\` takes its conversation up again.${mayWorkOn ? UNSEEN_TURN : ''}`;
  const session: Session = {
    ...{ id, name, agent, profile, cwd, createdAt, stateSince },
    capabilities: unavailableAgent(agent, reason).capabilities,
    ownership: 'owned',
    agentSessionId: null,
    environment: {},
    settings: {},
    applied: null,
    mode: null,
    state: 'failed',
    link: 'closed',
    turn: null,
    workingSubagents: 0,
    subagents: [],
    compactQueued: false,
    failure: reason,
    activity: `Cannot be read. \`reeve rm ${id}\` removes it`,
    unread: false,
    context: null,
    tokens: null,
    costUsd: null,
    turnSpent: null,
  };
  return { record: { session, outbox: [], requests: [] }, reason, worktree: remains.worktree };
}
