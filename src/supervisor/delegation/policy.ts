/** Keeps a child within its parent's authority, and a parent's turns clear of its children's incoming work. */
import { isDeepStrictEqual } from 'node:util';
import { authorityOf, canBeHeldTo, within } from '../../model/authority.ts';
import { isChangeable } from '../../model/message.ts';
import { mayDelegate } from '../../model/session.ts';
import { endRun } from '../runs/policy/index.ts';
import { stop } from '../step/link.ts';
import type { Policy, Step } from '../step/step.ts';
import { cutTurn } from '../watchdogs/policy/cut.ts';
import { dueWork } from './bring-work.ts';
import { childrenOf, updateChildren } from './reducers.ts';

export const narrowingPolicy: Policy = {
  decide(step) {
    if (step.session.parent !== undefined) narrow(step);
  },
};

export const delegationPolicy: Policy = {
  hear(step, { type }) {
    if (!step.session.children) return;
    if (type === 'stop-asked') halt(step);
    else if (type === 'work-begun') updateChildren(step, { halted: false });
  },
  decide(step) {
    const { session } = step;
    if (mayDelegate(session) || session.children) step.update({ authority: authorityOf(session) });
    if (!session.children) return;
    dropUnwantedWork(step);
    followOwnWork(step);
  },
  holdsTurn: ({ record }, { id }) =>
    Boolean(dueWork(record) || record.session.children?.incoming.some(({ message }) => message === id)),
};

function narrow(step: Step): void {
  const authority = step.around.parentsAuthority();
  const settings = authority && within(authority, step.session);
  if (!settings || isDeepStrictEqual(settings, step.session.settings)) return;
  step.update({ settings });
  step.notice('info', "A child has no more than its parent, so its settings were narrowed to the parent's.");
  if (!canBeHeldTo(settings, step.session)) stop(step);
  // An agent takes settings only between turns, and a child's whole task may be one turn.
  else if (!step.session.elsewhere)
    cutTurn(step, { by: 'narrowing', reason: "Its parent's access was narrowed.", goesOn: true });
}

/** A shutdown only pauses the work, the children's as well as the parent's. */
function halt(step: Step): void {
  if (step.around.phase !== 'ending' && !step.session.pausedWork) updateChildren(step, { halted: true });
}

function followOwnWork(step: Step): void {
  const { session: before, run: runBefore } = step.before;
  const { stuck } = childrenOf(step);
  if (stuck && step.record.run?.wait === false) endRun(step, { state: 'needs-you', reason: stuck });
  const { goal, link } = step.session;
  const { run } = step.record;
  const isNow = (state: string) => goal?.state === state && before.goal?.state !== state;
  if (isNow('exhausted') || (run?.ending && run.ending.state !== 'done')) halt(step);
  else if (isNow('active') || (run && !runBefore) || (before.link === 'stopped' && link !== 'stopped'))
    updateChildren(step, { halted: false });
}

/** The person has removed the result's message. */
function dropUnwantedWork(step: Step): void {
  const isRemoved = (id: string) =>
    step.before.outbox.some((message) => message.id === id && isChangeable(message)) &&
    !step.outbox.some((message) => message.id === id);
  updateChildren(step, { incoming: childrenOf(step).incoming.filter(({ message }) => !isRemoved(message)) });
}
