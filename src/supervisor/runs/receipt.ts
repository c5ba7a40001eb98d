import type { Run, RunReceipt } from '../../model/run.ts';
import type { Session } from '../../model/session.ts';
import { spentBy } from '../../model/spending.ts';
import type { Store } from '../../store/store.ts';
import { sha256 } from '../../system/sha256.ts';
import { ownGoal } from './policy/index.ts';

const LISTED_DECISIONS = 10_000;

/** It holds copies, as it outlasts the session. `endedAt` is null for a run that is under way. */
export function receiptOf(run: Run, session: Session, store: Store, endedAt: number | null): RunReceipt {
  const ending = endedAt !== null && run.ending ? run.ending : ({ state: 'running', reason: null } as const);
  const spent = new Map(store.spending.turnsOf(session.id).map((turn) => [turn.startedAt, turn]));
  return {
    ...ending,
    id: run.id,
    session: session.id,
    sessionName: session.name,
    agent: session.profile ?? session.agent,
    cwd: session.cwd,
    digest: run.digest,
    structured: run.schema !== undefined,
    attempts: [
      ...run.earlier,
      { startedAt: run.startedAt, endedAt, state: ending.state, reason: ending.reason },
    ],
    stages: run.stages.map(({ kind, finished, answer }) => ({ kind, finished, answer })),
    turns: store.runs.turnsOf(session.id).map(({ answer, ...turn }) => {
      const usage = spent.get(turn.startedAt);
      return { ...turn, usage: usage ? spentBy(usage) : null };
    }),
    messages: store.records.messagesOf(session.id).map(({ id, from, delivery, text, schema }) => ({
      id,
      from: from ?? 'person',
      delivery,
      sha256: sha256(text),
      schemaSha256: schema && sha256(JSON.stringify(schema)),
    })),
    decisions: store.ledger.list({ session: session.id, limit: LISTED_DECISIONS }).reverse(),
    grants: run.grants.flatMap(({ grant }) => store.grants.byId(grant.id) ?? []),
    goal:
      (run.goal ? ownGoal(run, session.goal, () => store.goals.archived(session.id)) : session.goal) ?? null,
    usage: spentBy(session),
  };
}
