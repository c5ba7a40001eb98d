/** Requests that are decided without the person, by a grant or by the session's mode. */

import type { Decision } from '../../../model/decision.ts';
import type { Grant } from '../../../model/grant.ts';
import { Problem } from '../../../model/problem.ts';
import type { Request } from '../../../model/request.ts';
import { asObject } from '../../../model/request-wording.ts';
import { isUnattended } from '../../../model/session.ts';
import { applyDecision } from '../../step/decisions.ts';
import type { Policy, Step } from '../../step/step.ts';
import type { GrantSnapshot } from '../../step/surroundings.ts';
import { isScreened, judge, judgeByAllowances, judgeByDenials } from './judge.ts';
import { decisionByMode } from './mode.ts';
import { noteGrantDecision } from './notice.ts';
import { decisionByPick, type Picked } from './pick.ts';
import { denyUnattended } from './unattended.ts';

const PICKING = "A model's pick of the answer";

export const grantPolicy: Policy = {
  hear(step, event) {
    if (event.type === 'request-opened') decideUnasked(step, event.request);
    if (event.type === 'command-edited') refuseIfForbidden(step, event.request);
  },
  decide(step) {
    if (!isUnattended(step.session)) return;
    if (!isUnattended(step.before.session)) reconsider(step);
    for (const request of step.requests) denyUnattended(step, request, snapshotAfter(step));
  },
  settings: ({ around }) => ({ screened: isScreened(around.origin, around.grantSnapshot()) || undefined }),
};

/** Puts the waiting requests to the grants again, after those have changed. */
export function reconsider(step: Step): void {
  for (const request of step.requests) decideUnasked(step, request);
}

function refuseIfForbidden(step: Step, edited: Request): void {
  const denial = judgeByDenials(edited, step.around.origin(), snapshotAfter(step));
  if (denial?.type !== 'decided') return;
  const [grant] = denial.grants;
  throw new Problem(
    'conflict',
    `A deny grant forbids the edited command, so nothing was done. Change it, or \`reeve grant revoke ${grant}\`.`,
  );
}

/** A deny grant goes first, then the session's mode, then the allow grants. */
function decideUnasked(step: Step, request: Request): void {
  const { session, around } = step;
  const snapshot = snapshotAfter(step);
  const origin = around.origin();
  const denial = judgeByDenials(request, origin, snapshot);
  const byMode = denial?.type === 'decided' ? null : decisionByMode(step, request);
  if (byMode && (!denial || byMode.type === 'deny')) {
    if (byMode.type === 'deny')
      step.notice('info', `This session is set not to ask, so Reeve denied ${asObject(request)}`);
    applyDecision(step, request, byMode, { by: 'mode' });
    return;
  }

  const verdict = denial ?? judgeByAllowances(request, origin, snapshot);
  if (verdict.type === 'ask') {
    if (verdict.why && verdict.why.text !== request.whyAsked?.text) step.explainRequest(request, verdict.why);
  } else if (verdict.type === 'pick') {
    // Each grant gets one try at a question.
    const grant = verdict.grant.id;
    if (request.whyAsked?.grant !== grant || !request.whyAsked.pick)
      step.explainRequest(request, { grant, text: `${PICKING} is under way.`, pick: 'under-way' });
  } else if (verdict.decision.type === 'approve' && session.mode?.plan) {
    step.explainRequest(request, {
      grant: verdict.grants[0] ?? '',
      text: 'No grant approves anything in plan mode.',
    });
  } else {
    decideByGrant(step, request, verdict.decision, verdict);
  }
}

/** The model has answered, or failed to. The grant must still hold, and the person must not have been quicker. */
export function picked(step: Step, id: string, grant: string, pick: Picked): void {
  const request = step.requests.find((candidate) => candidate.id === id);
  if (!request) return;
  const verdict = judge(request, step.around.origin(), step.around.grantSnapshot());
  const result = decisionByPick(request, verdict, pick);
  if (typeof result === 'string')
    step.explainRequest(request, { grant, text: `${PICKING} was not used: ${result}.`, pick: 'not-used' });
  else decideByGrant(step, request, result.decision, result);
}

function decideByGrant(
  step: Step,
  request: Request,
  decision: Decision,
  { grants, uses, fact }: { grants: string[]; uses: string[]; fact?: string },
): void {
  step.uses.push(...uses);
  noteGrantDecision(step, request, decision, { grants, uses, fact });
  applyDecision(step, request, decision, { by: 'grant', grants, fact });
}

/** The grants as they will be once this step's uses are taken. */
function snapshotAfter({ around, uses }: Step): GrantSnapshot {
  const snapshot = around.grantSnapshot();
  if (uses.length === 0) return snapshot;
  const charge = (grant: Grant) => {
    const taken = uses.filter((id) => id === grant.id).length;
    return taken > 0 ? { ...grant, usesLeft: (grant.usesLeft ?? 0) - taken } : grant;
  };
  return { ...snapshot, grants: snapshot.grants.map(charge) };
}
