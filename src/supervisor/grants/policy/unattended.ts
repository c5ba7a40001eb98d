/** `--approvals granted`: nobody is there to ask, so what would wait is denied, and the model is told how to go on. */

import { describeCover } from '../../../model/grant.ts';
import type { Request } from '../../../model/request.ts';
import { asObject } from '../../../model/request-wording.ts';
import { applyDecision } from '../../step/decisions.ts';
import type { Step } from '../../step/step.ts';
import type { GrantSnapshot } from '../../step/surroundings.ts';
import { isAboutTrust } from '../../step/trust.ts';
import { judge, usableAt } from './judge.ts';

const LISTED_GRANTS = 30;
const GRANT_LENGTH = 120;

const DECIDE_ALONE =
  'Nobody is there to answer questions in this session. Make the most reasonable choice yourself, and say which in your last message. If it needs consent or a secret, leave that part undone.';
const GO_ON =
  'Do not repeat it or work around the denial. Go on with what you can, and say in your last message what is left undone.';

/** For a request that neither the mode nor a grant has decided. */
export function denyUnattended(step: Step, request: Request, snapshot: GrantSnapshot): void {
  if (mustWait(step, request, snapshot)) return;
  const isQuestion = request.kind === 'question' || request.kind === 'form';
  const what = isQuestion ? 'No grant answers it, so Reeve dismissed' : 'No grant covers it, so Reeve denied';
  step.notice('info', `${what} ${asObject(request)}`);
  const reason = isQuestion ? DECIDE_ALONE : reasonAgainst(step, request, snapshot);
  applyDecision(step, request, { type: 'deny', reason }, { by: 'mode' });
}

function mustWait({ around, session }: Step, request: Request, snapshot: GrantSnapshot): boolean {
  // A denial of trust would be remembered for the whole repository, and a plan is there to be read.
  if (isAboutTrust(request) || request.kind === 'plan' || request.whyAsked?.pick === 'under-way') return true;
  // Whoever pauses the grants wants the work to halt, not to go on without what they cover.
  if (!snapshot.paused || session.mode?.plan) return false;
  return judge(request, around.origin(), { ...snapshot, paused: false }).type !== 'ask';
}

function reasonAgainst({ around, session }: Step, request: Request, snapshot: GrantSnapshot): string {
  const { mode, capabilities } = session;
  const granted = usableAt(around.origin(), snapshot)
    .filter(({ cover }) => cover.type !== 'answer' && cover.type !== 'pick' && !mode?.plan)
    .map(({ cover }) => `- ${describeCover(cover).slice(0, GRANT_LENGTH)}`);
  const allowed = [
    ...(mode?.sandboxed ? ['- run commands that stay inside the sandbox'] : []),
    ...(mode?.access === 'workspace' && !mode.plan ? ['- edit ordinary files in your directory'] : []),
    ...[...new Set(granted)].slice(-LISTED_GRANTS),
  ];
  return [
    `Nobody is there to approve requests, and no grant covers this one: ${request.summary.replace(/^wants to /, '')}`,
    request.whyAsked?.text,
    allowed.length > 0 && `Without asking, you may:\n${allowed.join('\n')}`,
    capabilities.denialTakesOthers &&
      'Calls made beside this one may have been rejected with it. Make those again, one at a time.',
    GO_ON,
  ]
    .filter(Boolean)
    .join('\n');
}
