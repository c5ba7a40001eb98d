import { type Decision, OUTCOMES } from '../../../model/decision.ts';
import type { Request } from '../../../model/request.ts';
import type { Step } from '../../step/step.ts';

/** The ledger has every approval, so the transcript tells of a standing grant once, and of another once a turn. */
export function noteGrantDecision(
  step: Step,
  { summary }: Request,
  { type }: Decision,
  { grants, uses, fact }: { grants: string[]; uses: string[]; fact?: string },
): void {
  if (type !== 'approve') {
    step.notice(
      'info',
      `A grant ${OUTCOMES[type]} this${fact ? `, from the fact "${fact}"` : ''}: ${summary}`,
    );
    return;
  }
  const idOf = (grant: string) => `grant:${grant}${uses.includes(grant) ? `:${step.session.turn?.id}` : ''}`;
  const isTold = (id: string) => step.items.some((item) => item.id === id) || step.around.storedItem(id);
  const untold = grants.find((grant) => !isTold(idOf(grant)));
  if (!untold) return;
  const what = uses.includes(untold)
    ? 'A grant approved this'
    : 'A standing grant approved this, and notes the next ones only in the ledger';
  step.notice('info', `${what}: ${summary}`, idOf(untold));
}
