import type { Goal } from '../model/goal.ts';
import { waitsForPerson } from '../model/message.ts';
import type { SessionRecord } from '../model/overview.ts';
import { revealLine } from '../terminal/clean.ts';
import { EXIT } from './output.ts';

/** The exit code and the words for a session that has come to rest. Null while there is more to wait for. */
export function verdictOn({ session, outbox, requests: [request] }: SessionRecord): [number, string] | null {
  const { id, state, link, failure, goal, watch } = session;
  const isLatest = ({ endedAt }: Goal) => (endedAt ?? 0) >= (session.lastTurn?.startedAt ?? 0);
  if (link === 'opening' || state === 'starting' || state === 'working') return null;
  if (request) return [EXIT.needsPerson, `${revealLine(request.summary)} (request ${request.id})`];
  if (watch?.limit?.resumes && goal?.state !== 'paused') return null;
  if (failure) return [EXIT.failed, `failed. ${failure}`];
  if (state === 'stopped') return [EXIT.failed, `was stopped. \`reeve resume ${id}\` starts it again.`];
  if (goal?.state === 'exhausted' && isLatest(goal))
    return [EXIT.failed, `did not meet its goal. ${goal.reason}`];
  if (goal?.state === 'paused') return [EXIT.needsPerson, `has a paused goal. ${goal.reason}`];
  if (goal?.state === 'needs-you') return [EXIT.needsPerson, `needs you for its goal. ${goal.reason}`];
  if (outbox.some(waitsForPerson)) {
    return [EXIT.needsPerson, `has messages that wait for you. \`reeve queue ls ${id}\` lists them.`];
  }
  return [EXIT.done, goal && isLatest(goal) ? `is idle, and its goal is ${goal.state}.` : 'is idle.'];
}
