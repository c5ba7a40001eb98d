import { type Decision, OUTCOMES } from '../../../model/decision.ts';
import type { Request } from '../../../model/request.ts';
import { asObject } from '../../../model/request-wording.ts';
import type { Step } from '../../step/step.ts';

/** The ledger has every approval, so the transcript tells of a standing grant once, and of another once a turn. */
export function noteGrantDecision(
  step: Step,
  request: Request,
  { type }: Decision,
  { grants, uses, fact }: { grants: string[]; uses: string[]; fact?: string },
): void {
  if (type !== 'approve') {
    const who = fact ? `From the fact "${fact}", a grant` : 'A grant';
    step.notice('info', `${who} ${OUTCOMES[type]} ${asObject(request)}`);
    return;
  }
  const idOf = (grant: string) => `grant:${grant}${uses.includes(grant) ? `:${step.session.turn?.id}` : ''}`;
  const isTold = (id: string) => step.items.some((item) => item.id === id) || step.around.storedItem(id);
  const untold = grants.find((grant) => !isTold(idOf(grant)));
  if (!untold) return;
  const text = uses.includes(untold)
    ? `A grant approved ${asObject(request)}`
    : `A standing grant approved ${asObject(request)} (its next approvals are only in the ledger)`;
  step.notice('info', text, idOf(untold));
}
