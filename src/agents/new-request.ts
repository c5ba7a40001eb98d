import { type Question, type Request, type RequestContent, summarize } from '../model/request.ts';
import type { Session } from '../model/session.ts';
import { asksForSecret } from '../model/wording.ts';
import { sha256 } from '../system/sha256.ts';
import { dangerOf } from '../system/shell-danger.ts';
import type { RaisedRequest } from './contract.ts';

export function toRequest(
  session: Pick<Session, 'id' | 'cwd'>,
  { content: given, ...raised }: RaisedRequest,
  { id, now }: { id: string; now: number },
): Request {
  const content = withSecretsMarked(given);
  const danger = content.kind === 'command' && dangerOf(content.command);
  return {
    ...content,
    ...raised,
    ...(danger && { danger }),
    id,
    session: session.id,
    summary: summarize(content, session.cwd),
    digest: sha256(JSON.stringify(content)),
    openedAt: now,
  };
}

/** Most agents have no way to say that an answer is a secret. One picked from options never is. */
function withSecretsMarked(content: RequestContent): RequestContent {
  if (content.kind !== 'question' && content.kind !== 'form') return content;
  const mark = (question: Question) =>
    question.typed !== 'nothing' && asksForSecret(question.text) ? { ...question, secret: true } : question;
  return { ...content, questions: content.questions.map(mark) };
}
