/** What happens to a session's record, from the wish to land to the landing's end. */
import { isDeepStrictEqual } from 'node:util';
import { whyNotArchivable } from '../../../model/archive.ts';
import { isWorkUnfinished } from '../../../model/busy.ts';
import { whyUnverified } from '../../../model/goal.ts';
import {
  isPastCancelling,
  isUnderWay,
  type Landed,
  type Landing,
  type LandResult,
  needsPerson,
} from '../../../model/landing.ts';
import { describeLanded, describeProgress } from '../../../model/landing-wording.ts';
import { ACTIVITY_LENGTH } from '../../../model/last-words.ts';
import { Problem } from '../../../model/problem.ts';
import { wasMendedForReview } from '../../../model/review-rounds.ts';
import { pauseGoal } from '../../goals/policy/reducers.ts';
import { setArchived } from '../../sessions/archive.ts';
import { queueMessage } from '../../step/outbox.ts';
import type { Step } from '../../step/step.ts';

export function queueLanding(
  step: Step,
  fresh: Pick<Landing, 'id' | 'wishes' | 'target' | 'queuedAt'>,
): void {
  const { name, landing } = step.session;
  if (isUnderWay(landing))
    throw new Problem(
      'conflict',
      `${name} is being landed already. Wait for that, or cancel it with \`reeve land --cancel\`.`,
    );
  const phase = isWorkUnfinished(step) ? 'waiting' : 'queued';
  put(step, { ...fresh, phase, handBacks: 0 });
  step.update({ unread: false });
  // Said at once, rather than when its turn comes.
  const isExcused = fresh.wishes.unverified || wasMendedForReview(step.session);
  const doubt = phase === 'queued' && !isExcused && whyUnverified(step.session);
  if (doubt) endLanding(step, unverified(doubt));
}

export function unverified(why: string): LandResult {
  return {
    outcome: 'unverified',
    commit: null,
    reason: `${why} \`reeve land --unverified\` lands it anyway.`,
  };
}

export function updateLanding(step: Step, fields: Partial<Landing>): void {
  const { landing } = step.session;
  if (landing) put(step, { ...landing, check: undefined, ...fields });
}

function put(step: Step, landing: Landing): void {
  if (isDeepStrictEqual(landing, step.session.landing)) return;
  step.update({ landing });
  // The agent's own activity says more while it works.
  if (landing.phase !== 'waiting' && !step.session.turn)
    step.update({ activity: describeProgress(landing).slice(0, ACTIVITY_LENGTH) });
}

/** For every outcome but `landed`. */
export function endLanding(step: Step, result: LandResult): void {
  if (!isUnderWay(step.session.landing)) return;
  const { failure, activity } = step.session;
  updateLanding(step, { phase: 'ended', result, tested: undefined });
  step.update({ unread: needsPerson(result), ...(failure && { activity }) });
  if (result.reason) step.notice(needsPerson(result) ? 'warning' : 'info', result.reason);
}

export function cancelLanding(step: Step, why: string): void {
  if (!isPastCancelling(step.session.landing))
    endLanding(step, { outcome: 'cancelled', commit: null, reason: `Not landed: ${why}` });
}

export function handBack(step: Step, result: LandResult, text: string): void {
  const handBacks = (step.session.landing?.handBacks ?? 0) + 1;
  updateLanding(step, { phase: 'handed-back', result, handBacks, tested: undefined });
  queueMessage(step, { id: step.around.newId(), text, mode: 'follow-up', from: 'landing' });
}

/** Its work is on the target, by the queue or by a pull request. The job then tidies up. */
export function markLanded(step: Step, landed: Landed): void {
  const { landing } = step.session;
  const { target, commit, at } = landed;
  const begun = {
    id: step.around.newId(),
    wishes: { keep: landing?.wishes.keep },
    queuedAt: at,
    handBacks: 0,
  };
  const result = { outcome: 'landed', commit, reason: null } as const;
  step.update({ landed });
  step.landed = landed;
  step.notice('info', `${describeLanded(landed)}.`);
  put(step, { ...(landing && isUnderWay(landing) ? landing : begun), target, phase: 'tidying', result });
  if (landing?.wishes.keep || isWorkUnfinished(step)) finishLanding(step, { archives: false });
}

/** `note` says what is left behind. */
export function finishLanding(step: Step, { archives, note }: { archives: boolean; note?: string }): void {
  const { landing, landed, turn, goal } = step.session;
  if (!landing?.result || !landed) return;
  step.update({
    landing: { ...landing, phase: 'ended', result: { ...landing.result, reason: note ?? null } },
  });
  if (archives && goal?.state === 'needs-you') pauseGoal(step, 'Its work has landed.');
  if (note) step.notice('warning', note);
  if (!turn) step.update({ activity: describeLanded(landed), activityCause: 'merge', unread: Boolean(note) });
  if (archives && !step.record.run && !whyNotArchivable(step.record)) setArchived(step, true);
}
