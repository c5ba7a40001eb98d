/** From a request to a grant: the form, then a confirmation. Only a decision key there makes the grant. */

import type { GrantDraft } from '../../model/grant.ts';
import { hostOf } from '../../model/host.ts';
import type { Request } from '../../model/request.ts';
import { revealLine } from '../../terminal/clean.ts';
import { editorText } from '../../terminal/editor/editor.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  ANSWERING,
  backKey,
  type Handler,
  withFocus,
} from '../core/action.ts';
import { type Change, call, type Effect, notify } from '../core/change.ts';
import { after, SEARCH_MS } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { nextAround } from '../core/steps.ts';
import type { FocusOn } from '../core/view.ts';
import { atBar } from '../inbox/bar.ts';
import { focusAfter } from '../inbox/groups.ts';
import { focusedRequest, openRequests, requestKey } from '../inbox/inbox.ts';
import { replyTo, withReply } from '../inbox/reply.ts';
import { isConnected, machineInFocus, whenConnected } from '../machines/machines.ts';
import { whyUnread } from '../widgets/confirmation.ts';
import { LABEL_WIDTH } from '../widgets/form-rows.ts';
import { type ConfirmationVerb, confirmationPaging } from '../widgets/motions.ts';
import { grantConfirmationBody, grantShown } from './grant-confirmation.ts';
import {
  CHOICES,
  createGrantForm,
  fieldsOf,
  type GrantForm,
  grantDraftOf,
  isBlank,
  isChoice,
  refused,
  trialKey,
  trialOf,
  tryDraft,
  withGrantForm,
} from './grant-form.ts';
import { grantFormBody } from './grant-form-body.ts';
import { coverText } from './wording.ts';

declare module '../core/view.ts' {
  interface PageStates {
    'grant-form': {
      form: GrantForm;
      /** Null while the form is edited. What is made is this very draft. */
      confirming: GrantDraft | null;
      scroll: number;
      from: FocusOn<'approval'>;
    };
  }
  interface ActionIds {
    'grant-form': 'review' | 'next' | 'previous' | 'choose' | 'leave';
    'grant-review': ConfirmationVerb | 'grant' | 'back';
  }
}

declare module '../inbox/reply.ts' {
  interface RequestReply {
    /** The form of a grant for it, as it was left. */
    grantForm?: GrantForm;
  }
}

const GRANTING = 'The grant is on its way.';

function openGrantForm({ view }: Scene, from: FocusOn<'approval'>, request: Request): Change {
  const reply = replyTo(view, request);
  if (!reply.grantForm) return { effect: proposeGrant(request) };
  return {
    ...withReply(view, request, { ...reply, grantForm: undefined }),
    focus: { type: 'grant-form', form: reply.grantForm, confirming: null, scroll: 0, from },
  };
}

function leave({ view }: Scene, { form, from }: FocusOn<'grant-form'>): Change {
  const reply = { ...replyTo(view, form.request), grantForm: { ...form, trial: null, error: null } };
  return { ...withReply(view, form.request, reply), focus: from };
}

/** The form opens only if the person is still at that request when the proposal comes. */
function proposeGrant(request: Request): Effect {
  return call(
    'grant/propose',
    { request: request.id },
    {
      done(scene, draft) {
        const { focus } = scene.view;
        const session = recordOf(scene, request.session)?.session;
        if (focus.type !== 'approval' || focus.request !== requestKey(request) || focus.writing || !session)
          return {};
        return {
          focus: {
            type: 'grant-form',
            form: createGrantForm(request, session, draft),
            confirming: null,
            scroll: 0,
            from: focus,
          },
        };
      },
    },
  );
}

function goToField(step: -1 | 1): Handler {
  return withFocus('grant-form', (_, focus) =>
    withGrantForm(focus, { field: nextAround(fieldsOf(focus.form), focus.form.field, step) }),
  );
}

const GRANT_FORM: ActionGroup = {
  title: 'New grant',
  serves: ANSWERING,
  actions: [
    {
      id: 'grant-form.review',
      keys: ['enter'],
      title: 'Review the grant; this does not make it yet',
      hint: 'review',
      run: withFocus('grant-form', (_, focus) => {
        const trial = trialOf(focus.form);
        const draft = typeof trial === 'string' ? trial : grantDraftOf(focus.form);
        if (typeof draft === 'string') return refused(focus, draft);
        return withGrantForm({ ...focus, confirming: draft, scroll: 0 }, { error: null });
      }),
    },
    {
      id: 'grant-form.next',
      keys: ['tab', 'down'],
      title: 'Next field',
      hint: 'next field',
      run: goToField(1),
    },
    { id: 'grant-form.previous', keys: ['shift+tab', 'up'], title: 'Previous field', run: goToField(-1) },
    {
      id: 'grant-form.choose',
      keys: ['right', 'left'],
      title: 'Another choice',
      applies: ({ view: { focus } }) => focus.type === 'grant-form' && isChoice(focus.form.field),
      run: withFocus('grant-form', (_, focus, key) => {
        const { field, choices } = focus.form;
        if (!isChoice(field)) return {};
        const next = nextAround<string>([...CHOICES[field]], choices[field], key === 'left' ? -1 : 1);
        return withGrantForm(focus, { choices: { ...choices, [field]: next }, error: null });
      }),
    },
    backKey('grant-form.leave', 'Back to the request, keeping the form', withFocus('grant-form', leave)),
  ],
};

function grant(scene: Scene, focus: FocusOn<'grant-form'>): ActionResult {
  if (focus.form.isSubmitting) return GRANTING;
  const unread = whyUnread(scene, 'grant-review');
  const draft = focus.confirming;
  if (unread || !draft) return unread ?? {};
  const what = revealLine(coverText(draft.cover)).slice(0, 60);
  return {
    ...withGrantForm(focus, { isSubmitting: true }),
    effect: call('grant/add', draft, {
      on: machineInFocus(scene),
      done: (later) => ({
        ...(later.view.focus.type === 'grant-form' ? focusAfter(later, focus.from) : {}),
        ...notify('done', `${draft.deny ? 'Denied from now on' : 'Granted'}: ${what}`),
      }),
      failed: ({ view }, reason) =>
        view.focus.type === 'grant-form' ? { ...refused(view.focus, reason), notice: null } : {},
    }),
  };
}

const GRANT_CONFIRMATION: ActionGroup = {
  title: 'Review of a new grant',
  serves: ANSWERING,
  actions: [
    ...confirmationPaging('grant-review'),
    {
      id: 'grant-review.grant',
      keys: ['y'],
      sameKeysAs: 'approval.approve',
      title: 'Make the grant, which also decides the waiting requests that it covers',
      hint: 'grant',
      caution: 'decision',
      run: whenConnected(withFocus('grant-form', grant)),
    },
    {
      id: 'grant-review.back',
      keys: ['escape'],
      title: 'Back to the form',
      hint: 'back',
      run: withFocus('grant-form', (_, focus) =>
        focus.form.isSubmitting ? GRANTING : { focus: { ...focus, confirming: null } },
      ),
    },
  ],
};

const GRANTABLE: Request['kind'][] = ['command', 'edit', 'tool', 'domain', 'question'];

export const GRANT_REQUEST: Action = {
  id: 'approval.grant',
  keys: ['p'],
  title: 'Make a grant that covers it, and others like it',
  hint: (scene) => (GRANTABLE.includes(focusedRequest(scene)?.kind ?? 'unknown') ? 'grant' : null),
  caution: 'alone',
  run: whenConnected(atBar(({ scene, focus, request }) => openGrantForm(scene, focus, request))),
};

export const grantFormPage: Page<'grant-form'> = {
  keymaps: [
    { groups: [GRANT_FORM], takesText: true },
    { when: (_, { confirming }) => confirming !== null, groups: [GRANT_CONFIRMATION] },
  ],
  errands: {
    tryDraft(scene, { form }) {
      if (isBlank(form) || !isConnected(scene)) return null;
      const subject = JSON.stringify([trialKey(form), openRequests(scene).map(requestKey)]);
      return after(SEARCH_MS, subject, tryDraft(form));
    },
  },
  machine: (_, { form }) => hostOf(form.request.session),
  body: (scene, focus) => grantConfirmationBody(scene, focus) ?? grantFormBody(scene, focus.form),
  field(_, focus) {
    const { field, texts } = focus.form;
    if (focus.confirming || isChoice(field)) return null;
    return {
      indent: LABEL_WIDTH,
      // A command may come with several lines.
      multiline: editorText(texts[field]).includes('\n'),
      editor: texts[field],
      set: (editor) => withGrantForm(focus, { texts: { ...texts, [field]: editor }, error: null }),
    };
  },
  shown: grantShown,
  wheel: { moves: 'grant-review' },
  keepsRows: true,
  keepsPopup: true,
};
