import { answerFault, type Decision, keptReply } from '../../model/decision.ts';
import { questionsOf, type Request } from '../../model/request.ts';
import type { ActionResult } from '../core/action.ts';
import { type Change, call, notify } from '../core/change.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { focusAfter, requestKey, shortSummary } from './inbox.ts';
import { afterAnswers, currentQuestion, replyTo, withReply } from './reply.ts';

const PAST_TENSE: Record<Decision['type'], string> = {
  approve: 'Approved',
  deny: 'Denied',
  answer: 'Answered',
};

/** The bar moves on at once, so that the next request can be read while this decision travels. */
export function decide(
  scene: Scene,
  focus: FocusOn<'approval'>,
  request: Request,
  decision: Decision,
): Change {
  const key = requestKey(request);
  const { name = '', cwd = '' } = recordOf(scene, request.session)?.session ?? {};
  const what = subjectOf(request, decision, cwd).slice(0, 60);
  return {
    ...focusAfter(scene, focus),
    decided: [...scene.view.decided, key],
    effect: call(
      'request/decide',
      { request: request.id, digest: request.digest, decision },
      {
        done: ({ view }) =>
          // In the bar, the footer is needed for the keys of the next request.
          view.focus.type === 'approval'
            ? {}
            : notify('done', `${PAST_TENSE[decision.type]} ${name}: ${what}`),
        failed: ({ view }) => ({ decided: view.decided.filter((other) => other !== key) }),
      },
    ),
  };
}

/** The answer, unless it is a secret, and else what was asked. */
function subjectOf(request: Request, decision: Decision, cwd: string): string {
  const kept = keptReply(request, decision);
  const answers = kept?.type === 'answer' ? kept.answers.flat().join(', ') : '';
  return (
    answers ||
    shortSummary(request, cwd)
      .replace(/^(wants to|asks:) /, '')
      .replace(/^proposes a/, 'the')
  );
}

/** Answers the current question, and the request along with its last. */
export function answer(
  scene: Scene,
  focus: FocusOn<'approval'>,
  request: Request,
  values: string[],
): ActionResult {
  const reply = replyTo(scene.view, request);
  const question = currentQuestion(request, reply);
  if (!question) return 'This request is not a question.';
  const fault = answerFault(question, values);
  if (fault) return fault;
  const answers = [...reply.answers, values];
  const next = questionsOf(request)[answers.length];
  if (!next) return decide(scene, focus, request, { type: 'answer', answers });
  return {
    ...withReply(scene.view, request, afterAnswers(answers)),
    focus: { ...focus, scroll: null, writing: null },
  };
}
