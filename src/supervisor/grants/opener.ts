import type { OpenOptions } from '../../agents/contract.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { judgeByDenials } from './policy/judge.ts';

/** Lets an adapter ask about a call that its agent would raise no request for. */
export async function offerDenials(live: LiveSession): Promise<Partial<OpenOptions>> {
  return {
    isForbidden: (content) =>
      judgeByDenials(content, live.origin(), live.services.grants.snapshot()) !== null,
  };
}
