/** How a pull request stands, for a row and for the pane's heading. */

import type { PullRequest } from '../../model/pull-request.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { packed } from '../widgets/packed.ts';
import { DOT, theme } from '../widgets/theme.ts';

/** In full, and as a row has room for it. */
type Fact = [words: Span, short: string];

const CHECKS: Record<PullRequest['checks'], Fact | null> = {
  none: null,
  pending: [span('checks pending', theme.working), '●'],
  passing: [span('checks passing', theme.good), '✓'],
  failing: [span('checks failing', theme.bad), '✗'],
};

const REVIEWS: Record<PullRequest['review'], Fact | null> = {
  none: null,
  required: [span('needs a review', theme.quiet), 'review'],
  approved: [span('approved', theme.good), 'approved'],
  'changes-requested': [span('changes requested', theme.bad), 'changes'],
};

function factsOf({ state, checks, review, hasConflicts }: PullRequest): Fact[] {
  if (state === 'merged') return [[span(state, theme.good), state]];
  if (state === 'closed') return [[span(state, theme.quiet), state]];
  const facts: (Fact | null)[] = [
    CHECKS[checks],
    hasConflicts ? [span('conflicts', theme.bad), 'conflict'] : null,
    state === 'draft' ? [span(state, theme.quiet), state] : REVIEWS[review],
  ];
  return facts.filter((fact) => fact !== null);
}

/** `PR ✗ conflict changes` */
export function pullRequestFlag(pullRequest: PullRequest): Span {
  const facts = factsOf(pullRequest);
  const isBad = facts.some(([words]) => words.style === theme.bad);
  return span(['PR', ...facts.map(([, short]) => short)].join(' '), isBad ? theme.bad : theme.code);
}

export function pullRequestLines(pullRequest: PullRequest, width: number): Line[] {
  const facts = factsOf(pullRequest).map(([words]) => [words]);
  return packed([[span(`PR #${pullRequest.number}`, theme.code)], ...facts], DOT, width);
}
