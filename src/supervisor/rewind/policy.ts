/** What a rewind does to a session's record, from its beginning to its end. */
import { asObject } from '../../model/request-wording.ts';
import type { RewindRecord } from '../../model/rewind-record.ts';
import { tellGoal } from '../goals/policy/reducers.ts';
import { moveOnto } from '../moves/conversation.ts';
import { holdQueued } from '../step/outbox.ts';
import type { Policy, Step } from '../step/step.ts';
import { isAboutTrust } from '../step/trust.ts';
import { updateCheckpoints } from '../turns/policy/state.ts';
import { marked } from './marks.ts';
import { noticeId } from './records.ts';
import { headlineOf, noticeOf } from './wording.ts';

export const rewindPolicy: Policy = {
  hear(step, { type }) {
    if (type === 'recovered') callOff(step);
  },
  // A turn that it waits for can still be steered.
  holdsOutbox: ({ session: { rewinding, turn } }) => rewinding === 'writing' || (Boolean(rewinding) && !turn),
};

export function callOff(step: Step): void {
  if (step.session.rewinding === 'preparing') step.update({ rewinding: null });
}

/** What was waiting was written for the work as it stood. */
export function beginWriting(step: Step, { subject }: RewindRecord): void {
  step.update({ rewinding: 'writing', activity: subject.kind === 'rewind' ? 'Rewinding' : 'Discarding' });
  if (subject.kind === 'rewind') {
    holdQueued(step, 'The session was rewound.');
    step.update({ compactQueued: false });
    step.tell({ type: 'interrupt-asked' });
  }
  tellGoal(step, {
    type: 'rewound',
    reason: `You ${headlineOf(subject).replace(/^./, (first) => first.toLowerCase())}.`,
  });
}

export function finish(step: Step, rewind: RewindRecord): void {
  const { number, subject, conversation, marks, files, tells, untells } = rewind;
  if (conversation) moveOnto(step, conversation.to);
  for (const mark of marks) {
    const turn = step.turnRecord(mark.turn);
    if (turn) step.putTurn(marked(turn, mark));
  }
  if (marks.some(({ isRewound }) => isRewound)) leaveLastTurn(step);
  const replaced = [...tells, ...untells].map(({ item }) => item);
  const untold = [...(step.session.untold ?? []).filter(({ item }) => !replaced.includes(item)), ...tells];
  // A turn that the agent begins by itself must not pass for the author of this.
  if (files) updateCheckpoints(step, { last: files.after });
  step.update({ untold, rewinds: number, rewinding: null, activity: headlineOf(subject), unread: false });
  step.notice('info', noticeOf(rewind, step.session.name), noticeId(number));
}

/** Its plan, its question and its failure no longer wait for the person. */
function leaveLastTurn(step: Step): void {
  for (const request of step.requests.filter((each) => !each.blocking && !isAboutTrust(each))) {
    step.closeRequest({ request, decision: 'withdrawn', by: 'person', reply: null });
    step.notice('info', `Withdrawn with its turn: ${asObject(request)}`);
  }
  const { lastTurn } = step.session;
  if (lastTurn)
    step.update({ failure: null, lastTurn: { ...lastTurn, endsInQuestion: false, superseded: true } });
}
