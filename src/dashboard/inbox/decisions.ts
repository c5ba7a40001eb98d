/** The keys of the approval bar that answer its request. */

import { canBeApproved, type Question } from '../../model/request.ts';
import type { Action, ActionResult, Handler } from '../core/action.ts';
import { keyOf } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import { whenConnected } from '../machines/machines.ts';
import { type AtBar, atBar, isClipped } from './bar.ts';
import { answer, decide } from './decide.ts';
import { asksForTrust, focusedRequest, isAtPlan, takenByDenial } from './inbox.ts';
import { currentQuestion, DIGIT_OPTIONS, replyTo, takesTyping, toggled, withReply } from './reply.ts';

const ROOMY_COLUMNS = 70;
const DIGITS = Array.from({ length: DIGIT_OPTIONS }, (_, index) => String(index + 1));

/** Saying yes to anything needs its last line in sight. The first try expands a request that does not fit. */
function onceRead(run: (at: AtBar) => ActionResult): Handler {
  return whenConnected(
    atBar((at) => {
      if (at.bar.below === 0) return run(at);
      if (at.focus.scroll === null) return { focus: { ...at.focus, scroll: 0 } };
      return `Read to the end first: ${keyOf(at.scene, 'approval.read-on')} or ${keyOf(at.scene, 'approval.end')}.`;
    }),
  );
}

function questionOf(scene: Scene): Question | undefined {
  const request = focusedRequest(scene);
  return request && currentQuestion(request, replyTo(scene.view, request));
}

function withOption(run: (at: AtBar, label: string) => ActionResult): (at: AtBar) => ActionResult {
  return (at) => {
    const option = questionOf(at.scene)?.options[Number(at.key) - 1];
    return option ? run(at, option.label) : `There is no option ${at.key}.`;
  };
}

/** What the footer calls `y`, `n` and `N` for the request in the bar. */
function answerWords(scene: Scene): { approve: string; deny: string; explain: string | null } {
  const request = focusedRequest(scene);
  if (request && asksForTrust(request)) return { approve: 'trust', deny: 'do not trust', explain: null };
  const others = takenByDenial(scene);
  const all = others > 0 ? ` all ${others + 1}` : '';
  if (questionOf(scene)) return { approve: 'answer', deny: `dismiss${all}`, explain: null };
  if (!isAtPlan(scene)) return { approve: 'approve', deny: `deny${all}`, explain: 'say why' };
  return scene.size.columns >= ROOMY_COLUMNS
    ? { approve: 'approve and execute', deny: `deny${all}`, explain: 'send back with a comment' }
    : { approve: 'execute', deny: `deny${all}`, explain: 'send back' };
}

export const DECISIONS: Action[] = [
  {
    id: 'approval.approve',
    keys: ['y'],
    title: 'Approve once, or execute a plan; expands first what does not fit',
    hint: (scene) => (isClipped(scene) ? 'expand' : answerWords(scene).approve),
    caution: 'decision',
    applies: (scene) => !questionOf(scene),
    run: onceRead(({ scene, focus, request }) =>
      canBeApproved(request)
        ? decide(scene, focus, request, { type: 'approve' })
        : 'This can only be denied.',
    ),
  },
  {
    id: 'approval.pick',
    keys: DIGITS,
    fixed: true,
    keysLabel: '1-9',
    title: 'Pick an option',
    hint: 'pick',
    caution: 'decision',
    applies: (scene) => questionOf(scene)?.multiple === false,
    run: onceRead(withOption(({ scene, focus, request }, label) => answer(scene, focus, request, [label]))),
  },
  {
    id: 'approval.tick',
    keys: DIGITS,
    fixed: true,
    keysLabel: '1-9',
    title: 'Tick an option, where several may be picked',
    hint: 'tick',
    applies: (scene) => questionOf(scene)?.multiple === true,
    run: atBar(
      withOption(({ scene: { view }, request }, label) =>
        withReply(view, request, toggled(replyTo(view, request), label)),
      ),
    ),
  },
  {
    id: 'approval.submit',
    keys: ['y'],
    sameKeysAs: 'approval.approve',
    title: 'Answer with the ticked options, or skip an optional question',
    hint(scene) {
      const request = focusedRequest(scene);
      if (request && replyTo(scene.view, request).ticked.length > 0) return 'answer';
      return questionOf(scene)?.optional ? 'skip' : null;
    },
    caution: 'decision',
    applies: (scene) => questionOf(scene) !== undefined,
    run: onceRead(({ scene, focus, request }) =>
      answer(scene, focus, request, replyTo(scene.view, request).ticked),
    ),
  },
  {
    id: 'approval.type',
    keys: ['t'],
    title: 'Type an answer',
    hint: 'type',
    caution: 'decision',
    applies: (scene) => questionOf(scene) !== undefined,
    run: onceRead(({ scene, focus }) => {
      const question = questionOf(scene);
      return question && takesTyping(question)
        ? { focus: { ...focus, writing: 'answer' } }
        : 'Pick one of the options.';
    }),
  },
  {
    id: 'approval.deny',
    keys: ['n'],
    title: 'Deny, or dismiss a question',
    hint: (scene) => answerWords(scene).deny,
    caution: 'decision',
    run: whenConnected(atBar(({ scene, focus, request }) => decide(scene, focus, request, { type: 'deny' }))),
  },
  {
    id: 'approval.deny-with-reason',
    keys: ['N'],
    title: 'Deny with a reason, or send a plan back with a comment',
    hint: (scene) => answerWords(scene).explain,
    caution: 'decision',
    run: atBar(({ focus, request }) =>
      asksForTrust(request)
        ? 'No agent has started that could be told why.'
        : { focus: { ...focus, writing: 'reason' } },
    ),
  },
];
