/** The last step before a goal is set, where it gives something away or checks nothing. */

import { formatCost, formatSpan, formatTokens, plural } from '../../model/format.ts';
import { DEFAULT_BUDGET, type GoalDraft, type GoalPreview, UNSANDBOXED_CHECKS } from '../../model/goal.ts';
import { consequencesOf } from '../../model/grant.ts';
import { reveal } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrapExact } from '../../terminal/wrap.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { coverText } from '../grants/wording.ts';
import { gapOf, type TextBody } from '../widgets/body.ts';
import { confirmationBody, contentToConfirm, warningLines } from '../widgets/confirmation.ts';
import { hangText, labelled } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { goalFormOf } from './goal-form.ts';

export interface GoalConfirmation {
  /** What is set is this very draft. */
  draft: GoalDraft;
  sandboxed: boolean;
}

export function runsUnsandboxed(
  { criteria = [] }: GoalDraft,
  { sandboxed }: Pick<GoalPreview, 'sandboxed'>,
): boolean {
  return !sandboxed && criteria.some(({ type }) => type === 'check');
}

/** A goal with none of these needs no confirmation. */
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

export function goalConfirmationBody(
  scene: Scene,
  { session, confirming, scroll }: FocusOn<'goal-form'>,
): TextBody | null {
  const title = goalFormOf(scene.view, session).isSubmitting ? 'Setting the goal…' : 'Set this goal?';
  return (
    confirming &&
    confirmationBody(scene, title, scroll, (width) => confirmationLines(scene, session, confirming, width))
  );
}

export function goalShown(scene: Scene, { session, confirming }: FocusOn<'goal-form'>): string | null {
  const waiting = confirming?.draft.grants?.length ? recordOf(scene, session)?.requests : [];
  return confirming && contentToConfirm(scene, [confirming.draft, waiting?.map(({ digest }) => digest)]);
}

function confirmationLines(
  scene: Scene,
  session: string,
  confirming: GoalConfirmation,
  width: number,
): Line[] {
  const { objective, criteria = [], grants = [], pins = [] } = confirming.draft;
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
    ...labelled('budget', budgetText(confirming.draft), width),
    ...labelled(
      'pins  ',
      pins.join(', ') || (runsUnsandboxed(confirming.draft, confirming) ? 'none' : null),
      width,
    ),
    ...grants.flatMap(({ cover, uses = 0 }) => [
      ...exact('allow ', coverText(cover)),
      ...labelled('      ', `${plural(uses, 'use')}, until the goal ends`, width),
    ]),
    ...gap,
    ...warningLines(warningsOf(confirming.draft, confirming), width),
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
