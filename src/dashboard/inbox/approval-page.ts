import { hostOf } from '../../model/host.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import type { Line } from '../../terminal/styled.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  ANSWERING,
  type Handler,
  MANAGING,
  withFocus,
} from '../core/action.ts';
import { type Change, notify } from '../core/change.ts';
import { expectProse } from '../core/guard.ts';
import { type Page, pageOf } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { clamp, nextAround } from '../core/steps.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { openHelp } from '../help/help-page.ts';
import { select } from '../list/rows.ts';
import { whenConnected } from '../machines/machines.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { motions, type PagingVerb } from '../widgets/motions.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { draftOf, rememberMessage } from '../writing/drafts.ts';
import { PROMPT } from '../writing/prompt.ts';
import { TEXT } from '../writing/text.ts';
import { APPROVE_ALWAYS, TAKE_BACK } from './always.ts';
import { type AtBar, atBar, barOf, isClipped, requestShown } from './bar.ts';
import { answer, decide } from './decide.ts';
import { DECISIONS } from './decisions.ts';
import { approveEdited, EDIT_COMMAND } from './edit-command.ts';
import { focusAfter, focusedGroup, focusOn, identicalElsewhere, inboxGroups, leaveBar } from './groups.ts';
import { focusedRequest, isAtPlan, openRequests, requestKey } from './inbox.ts';
import { askForOffer } from './offer.ts';
import {
  afterAnswers,
  currentQuestion,
  replyDraft,
  replyEditor,
  replyTo,
  toggled,
  typedValue,
  withReply,
} from './reply.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    approval: Deciding | Browsing | 'leave' | 'help';
    popup: 'close';
  }
}

type Deciding =
  | 'approve'
  | 'confirm'
  | 'always'
  | 'edit'
  | 'pick'
  | 'tick'
  | 'submit'
  | 'type'
  | 'deny'
  | 'deny-with-reason'
  | 'grant';
type Browsing =
  PagingVerb | 'previous-question' | 'expand' | 'next' | 'previous' | 'skip' | 'split' | 'visit';

function isExpanded({ view: { focus } }: Scene): boolean {
  return focus.type === 'approval' && focus.scroll !== null;
}

function scrolled({ focus, bar }: AtBar, lines: number): Change {
  return { focus: { ...focus, scroll: clamp(bar.above + lines, 0, bar.above + bar.below + bar.beyond) } };
}

function goTo(step: -1 | 1): Handler {
  return withFocus('approval', (scene, { from }) => {
    const current = focusedGroup(scene);
    const next = current && nextAround(inboxGroups(scene), current, step);
    return next && next !== current ? { focus: focusOn(next, from) } : 'This is the only request.';
  });
}

function isShownWithOthers(scene: Scene): boolean {
  return (focusedGroup(scene)?.length ?? 0) > 1;
}

function splitOrJoin({ scene, focus, request, bar }: AtBar): Change {
  const { apart } = scene.view;
  if (bar.group.length > 1)
    return { apart: [...apart, ...bar.group.map(requestKey)], focus: focusOn([request], focus.from) };
  const others = identicalElsewhere(scene);
  const joined = [request, ...others].map(requestKey);
  return {
    apart: apart.filter((key) => !joined.includes(key)),
    focus: focusOn([request, ...others], focus.from),
  };
}

const approvalActions = (offers: Action[], goOn: Handler): ActionGroup => ({
  title: 'Approval bar',
  serves: ANSWERING,
  actions: [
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
    APPROVE_ALWAYS,
    EDIT_COMMAND,
    {
      id: 'approval.split',
      keys: ['s'],
      spareKeys: ['S'],
      title: 'Answer identical requests singly, or together again',
      hint: (scene) => (isShownWithOthers(scene) ? 'singly' : 'together'),
      caution: 'last',
      applies: (scene) => isShownWithOthers(scene) || identicalElsewhere(scene).length > 0,
      run: atBar(splitOrJoin),
    },
    ...offers,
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
    {
      id: 'approval.skip',
      keys: ['tab'],
      title: 'Next request; after the last, what else needs you',
      run: (scene, key) => (scene.purpose.type === 'answer' ? goTo(1) : goOn)(scene, key),
    },
    ...motions('approval', {
      unit: 'line',
      screenful: (scene) => barOf(scene)?.lines.length ?? 1,
      move: (scene, lines) =>
        atBar((at) => (at.bar.above + at.bar.below > 0 ? scrolled(at, lines) : {}))(scene, ''),
    }),
    {
      id: 'approval.visit',
      keys: ['v'],
      title: 'View the transcript of the session that asks',
      serves: MANAGING,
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
      serves: MANAGING,
      hint: 'later',
      run: withFocus('approval', (scene, { from }) => leaveBar(scene, from)),
    },
    { id: 'approval.help', keys: ['?'], title: 'Show the keys', hint: 'help', run: openHelp },
  ],
});

export const POPUP: ActionGroup = {
  title: 'Inbox popup',
  serves: ['answer'],
  actions: [
    {
      id: 'popup.close',
      keys: ['escape', 'q'],
      title: 'Close; the requests wait',
      hint: 'close',
      caution: 'last',
      run: () => ({ leaving: 'left' }),
    },
  ],
};

function reply(scene: Scene, focus: FocusOn<'approval'>): ActionResult {
  const { view } = scene;
  const request = focusedRequest(scene);
  if (!request) return {};
  if (focus.writing === 'command') return approveEdited(scene, focus, request);
  const soFar = replyTo(view, request);
  const question = currentQuestion(request, soFar);
  const part = focus.writing === 'reason' || !question ? 'reason' : soFar.answers.length;
  const unseen = whyUnseen(view, replyDraft(focus.request, part));
  if (unseen) return unseen;
  if (part === 'reason' || !question) {
    const reason = editorText(replyEditor(view, request, 'reason').editor).trim();
    return reason === '' ? 'Type the reason first.' : decide(scene, focus, request, { type: 'deny', reason });
  }
  const { editor, set } = replyEditor(view, request, 'answer');
  const typed = editorText(editor);
  if (typed.trim() === '') return 'Type the answer first.';
  const value = question.secret ? typed : typedValue(question, typed.trim());
  if (!question.multiple) return answer(scene, focus, request, [value]);
  return {
    ...set(createEditor()),
    ...withReply(view, request, { ...toggled(soFar, value), secret: createEditor() }),
    focus: { ...focus, writing: null },
  };
}

/** The request in the bar was withdrawn, changed, or answered elsewhere. */
function leaveIfClosed(scene: Scene, focus: FocusOn<'approval'>): Change {
  const { view } = scene;
  const { guard, history } = view;
  if (focusedRequest(scene)) return {};
  const [next, ...others] = openRequests(scene).filter((open) => focus.others.includes(requestKey(open)));
  if (next && !focus.writing) return { focus: focusOn([next, ...others], focus.from) };
  const told = notify('ignored', 'That request is no longer open.');
  if (!focus.writing) return { ...focusAfter(scene, focus), ...told };
  const reason = editorText(draftOf(view, replyDraft(focus.request, 'reason')));
  return {
    ...told,
    focus: PANE,
    guard: expectProse(guard, scene.now),
    history: reason ? rememberMessage(history, reason) : history,
  };
}

function writingTitle(scene: Scene, { writing }: FocusOn<'approval'>): Line {
  if (writing === 'command') return dockTitle('Edit the command, and approve it');
  if (writing === 'answer') return dockTitle('Your answer');
  return dockTitle(isAtPlan(scene) ? 'Send the plan back, with a comment' : 'Deny, and tell the agent why');
}

const VERBS = { reason: 'deny', answer: 'answer', command: 'approve' };

/** `offers` are what other features can make of a request, and `goOn` leads past one. */
export const approvalPage = (offers: Action[], goOn: Handler): Page<'approval'> => ({
  keymaps: [
    { groups: [approvalActions(offers, goOn), TAKE_BACK, POPUP] },
    { when: (_, { writing }) => writing !== null, groups: [TEXT, PROMPT], takesText: true },
  ],
  errands: { askForOffer },
  sync: leaveIfClosed,
  machine: (_, { request }) => hostOf(request),
  beside: (scene, { from }) => pageOf(scene, from).beside?.(scene, from),
  field(scene, { writing }) {
    const request = focusedRequest(scene);
    return request && writing ? replyEditor(scene.view, request, writing) : null;
  },
  fieldTitle: writingTitle,
  prompt: (scene, focus) => ({
    verb: isAtPlan(scene) ? 'send back' : VERBS[focus.writing ?? 'answer'],
    accept: whenConnected(() => reply(scene, focus)),
    cancel: () => ({ focus: { ...focus, writing: null, isConfirming: false } }),
  }),
  aim: (scene, { request }) => `${request} ${requestShown(scene)}`,
  wayOut: 'prompt.cancel',
  isSending: ({ decided }) => decided.length > 0,
});
