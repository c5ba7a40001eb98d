/** The keys of the approval bar that answer its request. */

import { canBeApproved, type Question } from '../../model/request.ts';
import type { Action, ActionResult, Handler } from '../core/action.ts';
import { notify } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import { whenConnected } from '../machines/machines.ts';
import { type AtBar, atBar, isClipped } from './bar.ts';
import { answer, decide } from './decide.ts';
import { focusedGroup, takenByDenial } from './groups.ts';
import { asksForTrust, focusedRequest, isAtPlan } from './inbox.ts';
import { currentQuestion, DIGIT_OPTIONS, replyTo, takesTyping, toggled, withReply } from './reply.ts';

const ROOMY_COLUMNS = 70;
const DIGITS = Array.from({ length: DIGIT_OPTIONS }, (_, index) => String(index + 1));

/** Saying yes to anything needs its last line in sight. The first try expands a request that does not fit. */
export function onceRead(run: (at: AtBar) => ActionResult): Handler {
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
  const allOf = (count: number) => (count > 1 ? ` all ${count}` : '');
  const shown = focusedGroup(scene)?.length ?? 1;
  const all = allOf(shown + takenByDenial(scene));
  if (questionOf(scene)) return { approve: 'answer', deny: `dismiss${all}`, explain: null };
  if (!isAtPlan(scene))
    return {
      approve: `approve${request?.danger ? '…' : allOf(shown)}`,
      deny: `deny${all}`,
      explain: 'say why',
    };
  return scene.size.columns >= ROOMY_COLUMNS
    ? { approve: 'approve and execute', deny: `deny${all}`, explain: 'send back with a comment' }
    : { approve: 'execute', deny: `deny${all}`, explain: 'send back' };
}

function isConfirming({ view: { focus } }: Scene): boolean {
  return focus.type === 'approval' && focus.isConfirming;
}

/** A dangerous command takes two different keys, so that no run of one key approves it, at whatever pace. */
function approve({ scene, focus, request }: AtBar): ActionResult {
  if (!canBeApproved(request)) return 'This can only be denied.';
  if (!request.danger) return decide(scene, focus, request, { type: 'approve' });
  const key = keyOf(scene, 'approval.confirm');
  if (key === '') return 'Dangerous: give approval.confirm a key in config.toml, or use `reeve approve`.';
  return {
    focus: { ...focus, isConfirming: true },
    ...notify('ignored', `Dangerous: if you mean it, press ${key}.`),
  };
}

export const DECISIONS: Action[] = [
  {
    id: 'approval.approve',
    keys: ['y'],
    title: 'Approve once, or execute a plan; expands first what does not fit',
    hint: (scene) => (isClipped(scene) ? 'expand' : isConfirming(scene) ? null : answerWords(scene).approve),
    caution: 'decision',
    applies: (scene) => !questionOf(scene),
    run: onceRead(approve),
  },
  {
    id: 'approval.confirm',
    keys: ['Y'],
    spareKeys: ['ctrl+y'],
    title: 'Confirm the approval of a dangerous command',
    hint: (scene) => (isConfirming(scene) ? 'confirm' : null),
    caution: 'decision',
    applies: (scene) => Boolean(focusedRequest(scene)?.danger),
    run: onceRead(({ scene, focus, request }) =>
      focus.isConfirming
        ? decide(scene, focus, request, { type: 'approve' })
        : `Dangerous: press ${keyOf(scene, 'approval.approve')} first.`,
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
