/** The last step before a goal is set, where it gives something away or checks nothing. */

import { formatCost, formatSpan, formatTokens, plural } from '../../model/format.ts';
import { DEFAULT_BUDGET, type GoalDraft, type GoalPreview, UNSANDBOXED_CHECKS } from '../../model/goal.ts';
import { consequencesOf } from '../../model/grant.ts';
import { reveal } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrapExact } from '../../terminal/wrap.ts';
import { coverText } from '../grants/wording.ts';
import { hangText, labelled } from '../indent.ts';
import { gapOf } from '../layout.ts';
import type { Page } from '../pages/page.ts';
import { contentOnPage, pageToReview, warningLines } from '../pages/review-page.ts';
import { perScene, recordOf, type Scene } from '../scene.ts';
import { theme } from '../theme.ts';
import type { FocusOn } from '../view.ts';
import { goalFormOf } from './goal-form.ts';

export interface GoalReview {
  /** What is set is this very draft. */
  draft: GoalDraft;
  sandboxed: boolean;
  scroll: number;
}

export function runsUnsandboxed(
  { criteria = [] }: GoalDraft,
  { sandboxed }: Pick<GoalPreview, 'sandboxed'>,
): boolean {
  return !sandboxed && criteria.some(({ type }) => type === 'check');
}

/** A goal with none of these needs no review. */
export function warningsOf(draft: GoalDraft, preview: Pick<GoalPreview, 'sandboxed'>): string[] {
  const { criteria = [], grants = [], reviewerNetwork } = draft;
  return [
    ...(criteria.length === 0 ? ["Nothing is checked, so it can end only on the agent's own word."] : []),
    ...(runsUnsandboxed(draft, preview) ? [UNSANDBOXED_CHECKS] : []),
    ...(reviewerNetwork
      ? ['The reviewer may use the network, so what it reads can leave this machine.']
      : []),
    ...new Set(grants.flatMap(consequencesOf)),
    ...(grants.length > 0
      ? ["The grants also approve this session's waiting requests that they cover."]
      : []),
  ];
}

export const goalReviewPage = perScene((scene): Page | null => {
  const { focus } = scene.view;
  if (focus.type !== 'goal-form' || !focus.review) return null;
  const { session, review } = focus;
  const title = goalFormOf(scene.view, session).isSubmitting ? 'Setting the goal…' : 'Set this goal?';
  return pageToReview(scene, title, review.scroll, (width) => reviewLines(scene, session, review, width));
});

export function goalReviewShown(scene: Scene, { session, review }: FocusOn<'goal-form'>): string | null {
  const waiting = review?.draft.grants?.length ? recordOf(scene, session)?.requests : [];
  return contentOnPage(scene, goalReviewPage(scene), [review?.draft, waiting?.map(({ digest }) => digest)]);
}

function reviewLines(scene: Scene, session: string, review: GoalReview, width: number): Line[] {
  const { objective, criteria = [], grants = [], pins = [] } = review.draft;
  const gap = gapOf(scene);
  const exact = (label: string, text: string) =>
    hangText(span(`${label} `, theme.quiet), [span(reveal(text), theme.strong)], width, wrapExact);
  const waiting = grants.length > 0 ? (recordOf(scene, session)?.requests ?? []) : [];
  return [
    ...gap,
    ...labelled('goal  ', objective.trim(), width),
    ...criteria.flatMap(({ type, text }) =>
      type === 'check' ? exact('check ', text) : labelled('holds ', text, width),
    ),
    ...labelled('budget', budgetText(review.draft), width),
    ...labelled('pins  ', pins.join(', ') || (runsUnsandboxed(review.draft, review) ? 'none' : null), width),
    ...grants.flatMap(({ cover, uses = 0 }) => [
      ...exact('allow ', coverText(cover)),
      ...labelled('      ', `${plural(uses, 'use')}, until the goal ends`, width),
    ]),
    ...gap,
    ...warningLines(warningsOf(review.draft, review), width),
    ...waiting.flatMap(({ summary }) => labelled('waiting', summary, width)),
  ];
}

function budgetText({ budget = {} }: GoalDraft): string {
  const { usd, tokens = DEFAULT_BUDGET.tokens, ms = DEFAULT_BUDGET.ms } = budget;
  const { turns = DEFAULT_BUDGET.turns, failures = DEFAULT_BUDGET.failures } = budget;
  return [
    ...(usd ? [formatCost(usd)] : []),
    formatSpan(ms),
    plural(turns, 'turn'),
    `${formatTokens(tokens)} tokens`,
    plural(failures, 'failure'),
  ].join(', ');
}
