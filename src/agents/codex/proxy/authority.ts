/** What the proxy needs of the supervisor, and how it carries on without. */

import type { Decision } from '../../../model/decision.ts';
import type { ItemStatus } from '../../../model/item.ts';
import { describeError } from '../../../model/problem.ts';
import type { RequestContent } from '../../../model/request.ts';
import type { Clock } from '../../../system/clock.ts';
import { within } from '../../../system/clock.ts';
import type { Environment } from '../../../system/environment.ts';

const REPLY_WAIT_MS = 3000;

/** A request that passes through. */
export interface PassingRequest {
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
  /** The decision of the grants, which is on record by then, or null. */
  offer(asked: PassingRequest): Promise<Decision | null>;
  /** The client's decision, or null for a withdrawal. */
  record(asked: PassingRequest, decision: Decision | null): Promise<unknown>;
  noteOutcome(conversation: string, item: string, status: ItemStatus): Promise<unknown>;
}

/** Never rejects and never stalls, so that the conversation outlasts its supervisor. A failed offer decides nothing. */
export function tolerant(authority: Authority, clock: Clock, warn: (text: string) => void): Authority {
  const late = () => new Error('The supervisor does not answer.');
  const attempt = <T>(call: Promise<T>, consequence: string) =>
    within(clock, REPLY_WAIT_MS, call, late).catch((error) => {
      warn(`${consequence} ${describeError(error)}`);
      return null;
    });

  return {
    offer: (asked) => attempt(authority.offer(asked), 'A request could not be put to the grants.'),
    record: (...args) => attempt(authority.record(...args), 'A decision may be missing from the ledger.'),
    noteOutcome: (...args) =>
      attempt(authority.noteOutcome(...args), 'An outcome may be missing from the ledger.'),
  };
}
