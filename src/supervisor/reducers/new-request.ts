import { createHash } from 'node:crypto';
import type { RaisedRequest } from '../../agents/contract.ts';
import { type Request, summarize } from '../../model/request.ts';
import type { Session } from '../../model/session.ts';

export function toRequest(
  session: Pick<Session, 'id' | 'cwd'>,
  { content, ...raised }: RaisedRequest,
  { id, now }: { id: string; now: number },
): Request {
  return {
    ...content,
    ...raised,
    id,
    session: session.id,
    summary: summarize(content, session.cwd),
    digest: createHash('sha256').update(JSON.stringify(content)).digest('hex'),
    openedAt: now,
  };
}
