import { isAtRest, waitsForResume } from '../../../client/until.ts';
import type { Goal } from '../../../model/goal.ts';
import { describeState } from '../../../model/goal-wording.ts';
import { setbackOf } from '../../../model/landing.ts';
import { describeLanded } from '../../../model/landing-wording.ts';
import { waitsForPerson } from '../../../model/message.ts';
import type { SessionRecord } from '../../../model/overview.ts';
import { revealLine } from '../../../terminal/clean.ts';
import { EXIT } from '../../core/output.ts';
import { adviceOn } from '../land/report.ts';

/** The exit code and the words for a session that has come to rest. Null while there is more to wait for. */
export function verdictOn(record: SessionRecord): [number, string] | null {
  if (!isAtRest(record)) return null;
  const { session, outbox, requests } = record;
  const [request] = requests;
  const { id, state, failure, goal } = session;
  const isLatest = ({ endedAt }: Goal) => (endedAt ?? 0) >= (session.lastTurn?.startedAt ?? 0);
  if (request) return [EXIT.needsPerson, `${revealLine(request.summary)} (request ${request.id})`];
  if (session.children?.stuck && state === 'idle')
    return [EXIT.needsPerson, `waits. ${revealLine(session.children.stuck)}`];
  if (waitsForResume(record))
    return [EXIT.needsPerson, 'lands when its paused work is done. `reeve resume --all` takes that up.'];
  if (session.landed && session.landing?.result?.outcome === 'landed')
    return [EXIT.done, `is done. ${describeLanded(session.landed)}.`];
  const setback = setbackOf(session.landing);
  if (setback && !failure) {
    const words = ['needs you.', setback.reason, adviceOn(session, setback.outcome)];
    return [EXIT.needsPerson, revealLine(words.filter(Boolean).join(' '))];
  }
  if (failure) return [EXIT.failed, `failed. ${failure}`];
  if (state === 'stopped') return [EXIT.failed, `was stopped. \`reeve resume ${id}\` starts it again.`];
  if (goal?.state === 'exhausted' && isLatest(goal))
    return [EXIT.failed, `did not meet its goal. ${goal.reason}`];
  if (goal?.state === 'paused') return [EXIT.needsPerson, `has a paused goal. ${goal.reason}`];
  if (goal?.state === 'needs-you') return [EXIT.needsPerson, `needs you for its goal. ${goal.reason}`];
  if (outbox.some(waitsForPerson)) {
    return [EXIT.needsPerson, `has messages that wait for you. \`reeve queue ls ${id}\` lists them.`];
  }
  return [
    EXIT.done,
    goal && isLatest(goal) ? `is idle, and its goal is ${describeState(goal)}.` : 'is idle.',
  ];
}
