/** What happens to a parent's record as its children come and go. */
import type { Children } from '../../model/children.ts';
import { waitsForPerson } from '../../model/message.ts';
import { growthOf, NOTHING_SPENT, type Spent } from '../../model/spending.ts';
import { tellGoal } from '../goals/policy/reducers.ts';
import { queueMessage } from '../step/outbox.ts';
import type { Step } from '../step/step.ts';

const NONE: Children = {
  awaited: [],
  incoming: [],
  brought: [],
  spent: NOTHING_SPENT,
  stuck: null,
  halted: false,
};

export interface Result {
  task: string;
  text: string;
  /** Of a child with a worktree. */
  work?: { child: string; isDone: boolean };
}

export function childrenOf({ session }: Pick<Step, 'session'>): Children {
  return session.children ?? NONE;
}

export function updateChildren(step: Step, fields: Partial<Children>): void {
  step.update({ children: { ...childrenOf(step), ...fields } });
}

export function queueResult(step: Step, { task, text, work }: Result): void {
  const { awaited, incoming } = childrenOf(step);
  const id = step.around.newId();
  const isBehindHeld = step.outbox.some((message) => message.from === 'child' && waitsForPerson(message));
  queueMessage(step, { id, text, mode: 'follow-up', from: 'child' });
  const queued = step.outbox.find((message) => message.id === id);
  if (queued && isBehindHeld)
    step.putMessage({ ...queued, delivery: 'held', note: 'An earlier result waits for you.' });
  updateChildren(step, {
    awaited: awaited.filter((each) => each !== task),
    incoming: work ? [...incoming, { message: id, ...work }] : incoming,
  });
}

/** Removing a child makes the total shrink, which gives nothing back. */
export function countSpending(step: Step, total: Spent): void {
  const before = childrenOf(step).spent;
  updateChildren(step, { spent: total });
  const growth = growthOf(before, total);
  const hasShrunk = growth === total;
  if (!hasShrunk && (growth.tokens.input > 0 || growth.tokens.output > 0 || growth.costUsd))
    tellGoal(step, { type: 'spent', growth });
}
