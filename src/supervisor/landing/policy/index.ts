/** Keeps a landing in step with its session: it waits while the session works, and ends if that work is cut short. */
import { isWorkUnfinished } from '../../../model/busy.ts';
import { isPastCancelling, type Landing } from '../../../model/landing.ts';
import { waitsForPerson } from '../../../model/message.ts';
import { Problem } from '../../../model/problem.ts';
import type { Policy, Step } from '../../step/step.ts';
import { cancelLanding, endLanding, updateLanding } from './reducers.ts';

export const landingPolicy: Policy = {
  hear(step, { type }) {
    if (step.around.phase === 'ending' || !step.session.landing) return;
    if (step.session.rewinding === 'writing') return;
    // A run stops its session when it is done, which calls nothing off.
    if (type === 'stop-asked' && !step.record.run?.ending) cancelLanding(step, 'the session was stopped.');
    if (type === 'interrupt-asked') cancelLanding(step, 'you interrupted it.');
  },
  decide: follow,
  afterAdvance: follow,
  holdsOutbox: ({ session: { landing, turn } }) => isPastCancelling(landing) && !turn,
};

function follow(step: Step): void {
  const { landing, rewinding, name } = step.session;
  if (!landing || step.around.phase === 'ending') return;
  if (landing.phase === 'ended') {
    if (isOvertaken(step)) step.update({ landing: null });
  } else if (isPastCancelling(landing)) {
    if (rewinding && !step.before.session.rewinding)
      throw new Problem('conflict', `${name} is landing at this moment. Try again when that is done.`);
  } else if (rewinding === 'writing') {
    cancelLanding(step, 'the session was rewound.');
  } else if (landing.phase === 'waiting' || landing.phase === 'handed-back') {
    joinWhenDone(step, landing);
  } else if (isWorkUnfinished(step)) {
    updateLanding(step, { phase: 'waiting' });
    step.notice('info', `It has more to do, and lands on ${landing.target} when that is done.`);
  }
}

/** Never in the step that ends the landing, so that whoever waits for its result gets it. */
function isOvertaken({ session, before }: Step): boolean {
  if (before.session.landing?.phase !== 'ended') return false;
  const isMergedSince = session.activityCause === 'merge' && before.session.activityCause !== 'merge';
  return session.turn?.purpose === 'work' || session.rewinding === 'writing' || isMergedSince;
}

function joinWhenDone(step: Step, landing: Landing): void {
  if (isWorkUnfinished(step) || step.session.pausedWork || step.record.run) return;
  const why = whyNotDone(step, landing);
  if (why) {
    endLanding(step, { outcome: 'refused', commit: null, reason: `Not landed: ${why}, and land it again.` });
  } else {
    updateLanding(step, { phase: 'queued', result: undefined });
    step.update({ unread: false });
  }
}

function whyNotDone({ session, outbox }: Step, { phase, queuedAt }: Landing): string | null {
  const { failure, goal, lastTurn, reviewRounds } = session;
  const turn = lastTurn && lastTurn.endedAt >= queuedAt ? lastTurn : undefined;
  if (failure) return 'the session failed. Resume it';
  if (outbox.some(waitsForPerson)) return 'it has messages that wait for you. Send or remove them';
  if (turn && turn.status !== 'completed') return 'its turn was cut short. Have it go on';
  if (turn && goal?.state === 'needs-you') return 'its goal needs you. See to that';
  const wasReviewedMeanwhile = phase === 'waiting' && (reviewRounds?.endedAt ?? -1) >= queuedAt;
  if (wasReviewedMeanwhile && reviewRounds?.outcome !== 'passed')
    return 'it did not pass its review. See to that';
  // After a hand-back the checks judge the work, whatever else the agent offers to do.
  if (turn?.endsInQuestion && phase === 'waiting' && !goal)
    return 'its turn ended in a question. Answer that';
  return null;
}
