import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { SessionState } from '../../model/session.ts';
import { advance } from './advance.ts';
import { noteLostVariables } from './lost-variables.ts';
import type { Reducer, Step } from './step.ts';

const LISTED_SUBAGENTS = 20;

/** Applies a reducer, then starts whatever it made possible. Pure: the same inputs give the same step. */
export function reduce(step: Step, reducer: Reducer): Step {
  reducer(step);
  for (const policy of step.policies) policy.decide?.(step);
  advanceFully(step);
  noteLimits(step);
  noteLostVariables(step);
  listSubagents(step);
  const state = stateOf(step.record);
  if (state !== step.before.session.state) step.update({ state, stateSince: step.around.now });
  return step;
}

function advanceFully(step: Step): void {
  const decided = step.record;
  advance(step);
  const advanced = step.record;
  if (advanced === decided) return;
  for (const policy of step.policies) policy.afterAdvance?.(step);
  if (step.record !== advanced) advanceFully(step);
}

/** A change to the config holds from the next turn. */
function noteLimits(step: Step): void {
  const { turn } = step.session;
  if (!turn || turn.limits) return;
  const { turnLimitMs, stallMs, outputLimit } = step.around.watchdogs();
  step.update({ turn: { ...turn, limits: { turnLimitMs, stallMs, outputLimit } } });
}

function listSubagents(step: Step): void {
  for (const { kind, id, text: name, status } of step.items) {
    if (kind !== 'subagent') continue;
    const { subagents } = step.session;
    const index = subagents.findIndex((known) => known.id === id);
    const updated =
      index < 0 ? [...subagents, { id, name, status }] : subagents.with(index, { id, name, status });
    step.update({ subagents: updated.slice(-LISTED_SUBAGENTS) });
  }
}

function stateOf(record: SessionRecord): SessionState {
  const { session } = record;
  if (session.link === 'stopped') return 'stopped';
  if (busyWith(record, 'request')) return 'needs-you';
  // A turn whose stop was not confirmed may never end.
  if (session.turn && session.failure) return 'failed';
  if (busyWith(record, ...AGENT_WORK, 'checkpoint')) return 'working';
  // Reconnecting to a session at rest, as after a crash, changes nothing that a person would notice.
  const wasAtRest = session.state === 'idle' || session.state === 'failed';
  const hasWork = busyWith(record, 'queued-compaction', 'goal', 'queued-message');
  if (session.link === 'opening' && (hasWork || !wasAtRest)) return 'starting';
  if (session.failure) return 'failed';
  if (busyWith(record, 'set-up')) return 'starting';
  if (session.goal?.state === 'needs-you') return 'needs-you';
  return hasWork || busyWith(record, 'sent-message', 'review') ? 'working' : 'idle';
}
