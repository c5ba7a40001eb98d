/** What the proxy needs of the supervisor, and how it carries on without. */

import type { Decision } from '../../../model/decision.ts';
import type { ItemStatus } from '../../../model/item.ts';
import { describeError } from '../../../model/problem.ts';
import type { RequestContent } from '../../../model/request.ts';
import type { Clock } from '../../../system/clock.ts';
import { within } from '../../../system/clock.ts';
import type { Environment } from '../../../system/environment.ts';

const REPLY_WAIT_MS = 3000;
/** The supervisor gives up on a pick sooner. */
const PICK_WAIT_MS = 30_000;

/** A request that passes through. */
export interface PassingRequest {
  /** Whose it is, and so who picks an answer. */
  agent: string;
  conversation: string;
  /** Null if the traffic has not told it. */
  cwd: string | null;
  /** The variables that name Codex's home. */
  environment: Environment;
  key: string;
  item: string | undefined;
  content: RequestContent;
  openedAt: number;
}

export interface Authority {
  /** The decision of the grants, which is on record by then, or null. With `pick`, a model may yet answer. */
  offer(asked: PassingRequest): Promise<Decision | 'pick' | null>;
  /** As `offer`, for a request to which that has said `pick`. */
  pick(asked: PassingRequest, objective: string | undefined): Promise<Decision | null>;
  /** The client's decision, or null for a withdrawal. */
  record(asked: PassingRequest, decision: Decision | null): Promise<unknown>;
  noteOutcome(conversation: string, item: string, status: ItemStatus): Promise<unknown>;
}

/** Never rejects and never stalls, so that the conversation outlasts its supervisor. A failed offer decides nothing. */
export function tolerant(authority: Authority, clock: Clock, warn: (text: string) => void): Authority {
  const late = () => new Error('The supervisor does not answer.');
  const attempt = <T>(call: Promise<T>, consequence: string, limitMs = REPLY_WAIT_MS) =>
    within(clock, limitMs, call, late).catch((error) => {
      warn(`${consequence} ${describeError(error)}`);
      return null;
    });

  return {
    offer: (asked) => attempt(authority.offer(asked), 'A request could not be put to the grants.'),
    pick: (...args) =>
      attempt(authority.pick(...args), "A model's pick of the answer was not used.", PICK_WAIT_MS),
    record: (...args) => attempt(authority.record(...args), 'A decision may be missing from the ledger.'),
    noteOutcome: (...args) =>
      attempt(authority.noteOutcome(...args), 'An outcome may be missing from the ledger.'),
  };
}
