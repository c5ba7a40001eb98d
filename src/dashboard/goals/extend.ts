/** Lets an exhausted goal go on. */

import { whyNotContinued } from '../../model/elsewhere.ts';
import { formatCost, formatSpan, formatTokens, plural } from '../../model/format.ts';
import type { Session } from '../../model/session.ts';
import { confirmFor } from '../confirm/confirm-page.ts';
import type { ActionResult } from '../core/action.ts';
import { call, notify } from '../core/change.ts';
import type { Scene } from '../core/scene.ts';

export function askToExtend({ view }: Scene, session: Session | undefined): ActionResult {
  const goal = session?.goal;
  if (!session || goal?.state !== 'exhausted') return 'It has no goal that is exhausted.';
  const { turns, tokens, ms, usd } = goal.firstBudget ?? goal.budget;
  const amounts = [
    plural(turns, 'turn'),
    `${formatTokens(tokens)} tokens`,
    formatSpan(ms),
    usd && formatCost(usd),
  ];
  const done = () => notify('done', 'The goal goes on.');
  return (
    whyNotContinued(session) ??
    confirmFor(session.id, {
      answer: 'extend',
      from: view.focus,
      question: (name) => `Extend the goal of ${name}?`,
      consequence: () =>
        `It goes on, with its grants, and has its budget afresh: ${amounts.filter(Boolean).join(', ')}.`,
      act: ({ id, goal: present }) =>
        present?.id === goal.id && present.state === 'exhausted'
          ? { effect: call('goal/extend', { session: id }, { done }) }
          : notify('ignored', 'That goal is no longer exhausted.'),
    })
  );
}
