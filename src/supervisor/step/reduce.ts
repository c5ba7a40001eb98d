import type { WatchdogConfig } from '../../config/schema.ts';
import type { SessionRecord } from '../../model/overview.ts';
import type { SessionState } from '../../model/session.ts';
import { noteLostVariables } from '../environment/notices.ts';
import { pursue } from '../goals/policy/index.ts';
import { dropIfGoalEnded, isCapturing, keepWatch, noteTerms } from '../watchdogs/policy/index.ts';
import { advance } from './advance.ts';
import { type Reducer, Step, type Surroundings } from './step.ts';

const LISTED_SUBAGENTS = 20;

/** Applies a reducer, then starts whatever it made possible. Pure: the same inputs give the same step. */
export function reduce(
  record: SessionRecord,
  around: Surroundings,
  reducer: Reducer,
  watchdogs: () => WatchdogConfig,
): Step {
  const step = new Step(record, around);
  reducer(step);
  keepWatch(step, watchdogs);
  pursue(step, record.session.goal);
  dropIfGoalEnded(step, record.session.goal);
  if (!isCapturing(step)) advance(step);
  noteTerms(step);
  noteLostVariables(step);
  listSubagents(step);
  const state = stateOf(step.record);
  if (state !== record.session.state) step.update({ state, stateSince: around.now });
  return step;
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

function stateOf({ session, outbox, requests }: SessionRecord): SessionState {
  if (session.link === 'stopped') return 'stopped';
  if (requests.length > 0) return 'needs-you';
  // A turn whose stop was not confirmed may never end.
  if (session.turn && session.failure) return 'failed';
  if (session.turn || session.workingSubagents > 0) return 'working';
  // Reconnecting to a session at rest, as after a crash, changes nothing that a person would notice.
  const wasAtRest = session.state === 'idle' || session.state === 'failed';
  const hasWork =
    session.compactQueued ||
    session.goal?.state === 'active' ||
    outbox.some(({ delivery }) => delivery === 'queued');
  if (session.link === 'opening' && (hasWork || !wasAtRest)) return 'starting';
  if (session.failure) return 'failed';
  if (session.worktree?.setup === 'due') return 'starting';
  if (session.goal?.state === 'needs-you') return 'needs-you';
  return hasWork || outbox.some(({ delivery }) => delivery === 'sent') ? 'working' : 'idle';
}
