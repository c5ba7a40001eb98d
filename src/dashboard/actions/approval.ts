import type { Request } from '../../model/request.ts';
import type { Change } from '../change.ts';
import { barOf } from '../inbox/bar.ts';
import { focusedRequest, focusOn, openRequests } from '../inbox/inbox.ts';
import { afterAnswers, replyTo, withReply } from '../inbox/reply.ts';
import { select } from '../list/rows.ts';
import type { Scene } from '../scene.ts';
import { clamp, nextAround } from '../steps.ts';
import { PANE } from '../view.ts';
import { type Action, type Run, whenConnected, withFocus } from './action.ts';
import { type AtBar, atBar, isClipped } from './at-bar.ts';
import { DECISIONS } from './decisions.ts';
import { openGrantForm } from './grant-form.ts';
import { openHelp } from './help.ts';
import { motions } from './motions.ts';

const GRANTABLE: Request['kind'][] = ['command', 'edit', 'tool', 'question'];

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
    run: whenConnected(atBar(({ scene, focus, request }) => openGrantForm(scene, focus, request))),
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
