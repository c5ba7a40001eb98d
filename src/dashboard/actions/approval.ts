import { canBeApproved, type Question, type Request } from '../../model/request.ts';
import type { Change } from '../change.ts';
import { type Bar, barOf } from '../inbox/bar.ts';
import { answer, decide } from '../inbox/decide.ts';
import {
  asksForTrust,
  focusedRequest,
  focusOn,
  isAtPlan,
  openRequests,
  takenByDenial,
} from '../inbox/inbox.ts';
import {
  afterAnswers,
  currentQuestion,
  DIGIT_OPTIONS,
  replyTo,
  takesTyping,
  toggled,
  withReply,
} from '../inbox/reply.ts';
import { select } from '../list/rows.ts';
import type { Scene } from '../scene.ts';
import { clamp, nextAround } from '../steps.ts';
import { type FocusOn, PANE } from '../view.ts';
import { type Action, type Outcome, type Run, whenConnected, withFocus } from './action.ts';
import { proposeGrant } from './grant-form.ts';
import { openHelp } from './help.ts';
import { keyOf } from './lookup.ts';
import { motions } from './motions.ts';

interface AtBar {
  scene: Scene;
  focus: FocusOn<'approval'>;
  bar: Bar;
  request: Request;
  key: string;
}

const ROOMY_COLUMNS = 70;
const GRANTABLE: Request['kind'][] = ['command', 'edit', 'tool', 'question'];
const DIGITS = Array.from({ length: DIGIT_OPTIONS }, (_, index) => String(index + 1));

function atBar(run: (at: AtBar) => Outcome): Run {
  return withFocus('approval', (scene, focus, key) => {
    const bar = barOf(scene);
    return bar?.readable
      ? run({ scene, focus, bar, request: bar.request, key })
      : 'Enlarge the window to read it.';
  });
}

/** Saying yes to anything needs its last line in sight. The first try expands a request that does not fit. */
function onceRead(run: (at: AtBar) => Outcome): Run {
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

function isClipped(scene: Scene): boolean {
  return (barOf(scene)?.below ?? 0) > 0;
}

function isExpanded({ view: { focus } }: Scene): boolean {
  return focus.type === 'approval' && focus.scroll !== null;
}

function scrolled({ focus, bar }: AtBar, lines: number): Change {
  return { focus: { ...focus, scroll: clamp(bar.above + lines, 0, bar.above + bar.below + bar.beyond) } };
}

function goTo(step: -1 | 1): Run {
  return withFocus('approval', (scene, { from }) => {
    const inbox = openRequests(scene);
    const current = focusedRequest(scene);
    const next = current && nextAround(inbox, current, step);
    return next && next !== current ? { focus: focusOn(next, from) } : 'This is the only request.';
  });
}

function withOption(run: (at: AtBar, label: string) => Outcome): (at: AtBar) => Outcome {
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

const DECISIONS: Action[] = [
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

export const APPROVAL: Action[] = [
  {
    id: 'approval.read-on',
    keys: ['space'],
    title: 'Read on',
    hint: (scene) => (isClipped(scene) && isExpanded(scene) ? 'read on' : null),
    run: atBar((at) =>
      at.bar.below + at.bar.beyond > 0
        ? scrolled(at, at.focus.scroll === null ? 0 : at.bar.lines.length)
        : {},
    ),
  },
  ...DECISIONS,
  {
    id: 'approval.grant',
    keys: ['p'],
    title: 'Make a grant that covers it, and others like it',
    hint: (scene) => (GRANTABLE.includes(focusedRequest(scene)?.kind ?? 'unknown') ? 'grant' : null),
    caution: 'alone',
    run: whenConnected(atBar(({ request }) => proposeGrant(request))),
  },
  {
    id: 'approval.previous-question',
    keys: ['left', 'backspace'],
    title: 'Back to the previous question',
    hint: 'previous',
    run: atBar(({ scene: { view }, request }) => {
      const reply = replyTo(view, request);
      if (reply.answers.length === 0) return 'There is no earlier question.';
      return withReply(view, request, afterAnswers(reply.answers.slice(0, -1)));
    }),
  },
  {
    id: 'approval.expand',
    keys: ['enter'],
    title: 'Expand the request to the whole window, or shrink it',
    run: atBar(({ focus }) => ({ focus: { ...focus, scroll: focus.scroll === null ? 0 : null } })),
  },
  {
    id: 'approval.next',
    keys: ['j'],
    title: 'Next request, unless this one is expanded',
    hint: 'next',
    caution: 'harmless',
    applies: (scene) => !isExpanded(scene),
    run: goTo(1),
  },
  {
    id: 'approval.previous',
    keys: ['k'],
    title: 'Previous request, unless this one is expanded',
    caution: 'harmless',
    applies: (scene) => !isExpanded(scene),
    run: goTo(-1),
  },
  { id: 'approval.skip', keys: ['tab'], title: 'Next request', run: goTo(1) },
  ...motions('approval', {
    unit: 'line',
    page: (scene) => barOf(scene)?.lines.length ?? 1,
    move: (scene, lines) =>
      atBar((at) => (at.bar.above + at.bar.below > 0 ? scrolled(at, lines) : {}))(scene, ''),
  }),
  {
    id: 'approval.visit',
    keys: ['v'],
    title: 'View the transcript of the session that asks',
    hint: 'session',
    caution: 'last',
    run(scene) {
      const request = focusedRequest(scene);
      return request ? { ...select(scene, request.session), pane: 'transcript', focus: PANE } : {};
    },
  },
  {
    id: 'approval.leave',
    keys: ['escape'],
    title: 'Leave it for later',
    hint: 'later',
    run: withFocus('approval', (_, { from }) => ({ focus: from })),
  },
  { id: 'approval.help', keys: ['?'], title: 'Show the keys', hint: 'help', run: openHelp },
];
