import { answerFault, type Decision, editedCommand, keptReply } from '../../model/decision.ts';
import { describeError } from '../../model/problem.ts';
import { questionsOf, type Request } from '../../model/request.ts';
import { revealLine } from '../../terminal/clean.ts';
import type { ActionResult } from '../core/action.ts';
import { type Change, type Effect, notify } from '../core/change.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { focusAfter, focusedGroup } from './groups.ts';
import { requestKey, shortSummary } from './inbox.ts';
import { afterAnswers, currentQuestion, replyTo, withReply } from './reply.ts';

const PAST_TENSE: Record<Decision['type'], string> = {
  approve: 'Approved',
  deny: 'Denied',
  answer: 'Answered',
};

/**
 * Decides the request and those that are shown with it, each by its own digest.
 * The bar moves on at once, so that the next request can be read while the decisions travel.
 */
export function decide(
  scene: Scene,
  focus: FocusOn<'approval'>,
  request: Request,
  decision: Decision,
): Change {
  const group = focusedGroup(scene) ?? [request];
  const keys = group.map(requestKey);
  const nameOf = ({ session }: Request) => recordOf(scene, session)?.session.name ?? '';
  const who = group.length > 1 ? `for ${group.length} sessions` : nameOf(request);
  const what = subjectOf(request, decision, recordOf(scene, request.session)?.session.cwd ?? '').slice(0, 60);

  const effect: Effect = async ({ source }) => {
    const attempts = group.map((each) =>
      source.call('request/decide', { request: each.id, digest: each.digest, decision }).then(
        () => [],
        (error: unknown) => [{ request: each, reason: describeError(error) }],
      ),
    );
    const failures = (await Promise.all(attempts)).flat();
    return ({ view }) => {
      const [first] = failures;
      // In the bar, the footer is needed for the keys of the next request.
      if (!first)
        return view.focus.type === 'approval'
          ? {}
          : notify('done', `${PAST_TENSE[decision.type]} ${who}: ${what}`);
      const failed = failures.map((failure) => failure.request);
      const whose = group.length > 1 ? `Not for ${failed.map(nameOf).join(', ')}: ` : '';
      return {
        ...notify('failed', whose + first.reason),
        decided: view.decided.filter((key) => !failed.map(requestKey).includes(key)),
      };
    };
  };
  return { ...focusAfter(scene, focus, keys), decided: [...scene.view.decided, ...keys], effect };
}

/** The answer, unless it is a secret, and else what was asked. */
function subjectOf(request: Request, decision: Decision, cwd: string): string {
  const edited = editedCommand(decision);
  if (edited !== undefined) return `run ${revealLine(edited)}`;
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
