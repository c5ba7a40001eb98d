import { checksOf, type Goal, isFinished, UNSANDBOXED_CHECKS } from '../../../model/goal.ts';
import { describeBudgets, describeResult, describeState, resultOf } from '../../../model/goal-wording.ts';
import { revealLine } from '../../../terminal/clean.ts';
import { table } from '../../core/table.ts';

export function goalText(goal: Goal): string {
  const { id, reason, objective, follows, criteria, pins } = goal;
  const hasChecks = checksOf(goal).length > 0;
  const rights = goal.sandboxed ? "The checks run in the session's sandbox." : UNSANDBOXED_CHECKS;
  return [
    `Goal ${id} · ${describeState(goal)}${follows ? ` · follows ${follows}` : ''}${reason ? `\n${reason}` : ''}`,
    objective,
    criteria.map((_, index) => criterionText(goal, index)).join('\n'),
    table(describeBudgets(goal, Date.now()).map(({ name, text }) => [name, text])),
    pins.map(({ path }) => `Pinned: ${revealLine(path)}`).join('\n'),
    goal.state === 'exhausted' && '`reeve goal extend` lets it go on.',
    hasChecks && !isFinished(goal) && rights,
    criteria.length === 0 && !isFinished(goal) && "It has no check, so it can end only on the agent's word.",
  ]
    .filter(Boolean)
    .join('\n\n');
}

function criterionText(goal: Goal, index: number): string {
  const { type, text = '' } = goal.criteria[index] ?? {};
  const result = resultOf(goal, index);
  const mark = result ? (result.passed ? '✓' : '✗') : '·';
  const showsEvidence = result && (!result.passed || type === 'statement');
  const evidence = showsEvidence ? result.evidence.trimEnd().replace(/^(?=.)/gm, '    ') : '';
  const line = `${mark} ${type === 'check' ? '$ ' : ''}${revealLine(text)} (${describeResult(goal, index)})`;
  return evidence ? `${line}\n${evidence}` : line;
}
