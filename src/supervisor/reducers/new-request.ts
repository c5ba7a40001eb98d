import { createHash } from 'node:crypto';
import type { RaisedRequest } from '../../agents/contract.ts';
import { type Request, summarize } from '../../model/request.ts';
import type { Step } from './step.ts';

export function toRequest({ session, around }: Step, { content, ...raised }: RaisedRequest): Request {
  return {
    ...content,
    ...raised,
    id: around.newId(),
    session: session.id,
    summary: summarize(content, session.cwd),
    digest: createHash('sha256').update(JSON.stringify(content)).digest('hex'),
    openedAt: around.now,
  };
}
