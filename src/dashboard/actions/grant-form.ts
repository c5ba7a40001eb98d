/** From a request to a grant: the form, then a review. Only a decision key in the review makes the grant. */

import type { Request } from '../../model/request.ts';
import { revealLine } from '../../terminal/clean.ts';
import { type Change, call, type Effect, notify } from '../change.ts';
import {
  createGrantForm,
  fieldsOf,
  grantDraftOf,
  isChoice,
  refused,
  trialOf,
  withGrantForm,
} from '../grants/grant-form.ts';
import { grantReviewPage, grantReviewShown } from '../grants/grant-review.ts';
import { coverText } from '../grants/wording.ts';
import { focusAfter, requestKey } from '../inbox/inbox.ts';
import { replyTo, withReply } from '../inbox/reply.ts';
import { machineInFocus } from '../machines/machines.ts';
import { recordOf, type Scene } from '../scene.ts';
import { nextAround } from '../steps.ts';
import type { FocusOn } from '../view.ts';
import { type Action, type Outcome, type Run, whenConnected, withFocus } from './action.ts';
import { type Paged, reviewPaging, whyUnread } from './paging.ts';

const GRANTING = 'The grant is on its way.';

export function openGrantForm({ view }: Scene, from: FocusOn<'approval'>, request: Request): Change {
  const reply = replyTo(view, request);
  if (!reply.grantForm) return { effect: proposeGrant(request) };
  return {
    ...withReply(view, request, { ...reply, grantForm: null }),
    focus: { type: 'grant-form', form: reply.grantForm, review: null, from },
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
        const dir = recordOf(scene, request.session)?.session.cwd;
        if (focus.type !== 'approval' || focus.request !== requestKey(request) || focus.writing || !dir)
          return {};
        return {
          focus: {
            type: 'grant-form',
            form: createGrantForm(request, dir, draft),
            review: null,
            from: focus,
          },
        };
      },
    },
  );
}

function goToField(step: -1 | 1): Run {
  return withFocus('grant-form', (_, focus) =>
    withGrantForm(focus, { field: nextAround(fieldsOf(focus.form), focus.form.field, step) }),
  );
}

export const GRANT_FORM: Action[] = [
  {
    id: 'grant-form.review',
    keys: ['enter'],
    title: 'Review the grant; this does not make it yet',
    hint: 'review',
    run: withFocus('grant-form', (_, focus) => {
      const trial = trialOf(focus.form);
      const draft = typeof trial === 'string' ? trial : grantDraftOf(focus.form);
      if (typeof draft === 'string') return refused(focus, draft);
      return withGrantForm({ ...focus, review: { draft, scroll: 0 } }, { error: null });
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
    title: 'The other choice',
    applies: ({ view: { focus } }) => focus.type === 'grant-form' && isChoice(focus.form.field),
    run: withFocus('grant-form', (_, focus) => {
      const { field, choices } = focus.form;
      return isChoice(field)
        ? withGrantForm(focus, { choices: { ...choices, [field]: !choices[field] }, error: null })
        : {};
    }),
  },
  {
    id: 'grant-form.leave',
    keys: ['escape'],
    title: 'Back to the request, keeping the form',
    hint: 'back',
    run: withFocus('grant-form', leave),
  },
];

const REVIEW: Paged = {
  name: 'grant-review',
  page: grantReviewPage,
  scrollTo: ({ view: { focus } }, scroll) =>
    focus.type === 'grant-form' && focus.review
      ? { focus: { ...focus, review: { ...focus.review, scroll } } }
      : {},
};

function grant(scene: Scene, focus: FocusOn<'grant-form'>): Outcome {
  if (focus.form.isSubmitting) return GRANTING;
  const unread = whyUnread(scene, REVIEW, grantReviewShown(scene, focus));
  if (unread || !focus.review) return unread ?? {};
  const { draft } = focus.review;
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

export const GRANT_REVIEW: Action[] = [
  ...reviewPaging(REVIEW),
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
      focus.form.isSubmitting ? GRANTING : { focus: { ...focus, review: null } },
    ),
  },
];
