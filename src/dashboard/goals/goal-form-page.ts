/** From the form to a goal. One that gives something away is set only by a decision key in its confirmation. */

import type { GoalDraft, GoalPreview } from '../../model/goal.ts';
import { createEditor } from '../../terminal/editor/editor.ts';
import { type ActionGroup, type ActionResult, backKey, type Handler, withFocus } from '../core/action.ts';
import { type Change, call, changed, notify } from '../core/change.ts';
import type { Page } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { whenConnected } from '../machines/machines.ts';
import { whyUnread } from '../widgets/confirmation.ts';
import { LABEL_WIDTH } from '../widgets/form-rows.ts';
import { type ConfirmationVerb, confirmationPaging } from '../widgets/motions.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { withoutSent } from '../writing/drafts.ts';
import { type FieldVerb, fieldKeys, TEXT } from '../writing/text.ts';
import {
  type GoalConfirmation,
  goalConfirmationBody,
  goalShown,
  runsUnsandboxed,
  warningsOf,
} from './goal-confirmation.ts';
import { faultOf, goalDraftOf, pinsOf } from './goal-draft.ts';
import {
  editorOf,
  entriesOf,
  fieldsOf,
  type GoalForm,
  goalFormOf,
  isChoice,
  isOption,
  isSameField,
  NEW_GOAL_FORM,
  objectiveDraft,
  withEditor,
  withGoalForm,
} from './goal-form.ts';
import { goalFormBody } from './goal-form-body.ts';

declare module '../core/view.ts' {
  interface PageStates {
    /** `confirming` is null while the form is edited. */
    'goal-form': { session: string; confirming: GoalConfirmation | null; scroll: number };
  }
  interface View {
    /** By session id. */
    goalForms: Readonly<Record<string, GoalForm>>;
  }
  interface ActionIds {
    'goal-form': 'to-check' | 'set' | FieldVerb | 'choose' | 'leave';
    'goal-review': ConfirmationVerb | 'set' | 'back';
  }
}

const SETTING = 'The goal is on its way.';

function isAtForm({ view: { focus } }: Scene, session: string): boolean {
  return focus.type === 'goal-form' && focus.session === session;
}

function withForm(run: (scene: Scene, form: GoalForm, focus: FocusOn<'goal-form'>) => ActionResult): Handler {
  return withFocus('goal-form', (scene, focus) => {
    const form = goalFormOf(scene.view, focus.session);
    return form.isSubmitting ? SETTING : run(scene, form, focus);
  });
}

function adjust(fields: (form: GoalForm) => Partial<GoalForm>): Handler {
  return withForm(({ view }, form, { session }) => withGoalForm(view, session, fields(form)));
}

function goToField(step: -1 | 1): Handler {
  return adjust((form) => {
    const fields = fieldsOf(form);
    const index = fields.findIndex((field) => isSameField(field, form.field));
    return { field: fields.at((index + step) % fields.length) ?? form.field };
  });
}

/** Back to the form, on the field at fault. */
function refused(scene: Scene, session: string, refusal: string): Change {
  const form = goalFormOf(scene.view, session);
  const error = faultOf(form, refusal);
  const choices = { ...form.choices, options: form.choices.options || isOption(error.field.name) };
  return {
    ...withGoalForm(scene.view, session, { error, field: error.field, choices, isSubmitting: false }),
    ...(isAtForm(scene, session)
      ? { focus: { type: 'goal-form', session, confirming: null, scroll: 0 }, notice: null }
      : {}),
  };
}

function preview(scene: Scene, session: string): Change {
  const draft = goalDraftOf(scene, session);
  if (typeof draft === 'string') return refused(scene, session, draft);
  return {
    ...withGoalForm(scene.view, session, { isSubmitting: true, error: null }),
    effect: call(
      'goal/preview',
      { session, draft },
      {
        done: (later, result) => previewed(later, session, draft, result),
        failed: (later, reason) => refused(later, session, reason),
      },
    ),
  };
}

function previewed(scene: Scene, session: string, asked: GoalDraft, result: GoalPreview): Change {
  const resting = withGoalForm(scene.view, session, { isSubmitting: false });
  if (!isAtForm(scene, session))
    return { ...resting, ...notify('ignored', 'The goal was not set. Its form is kept.') };
  if (warningsOf(asked, result).length === 0) return set(scene, session, asked);
  const proposed = runsUnsandboxed(asked, result) ? result.proposedPins : [];
  const pinned = withPins(changed(scene, resting), session, proposed);
  const draft = goalDraftOf(changed(scene, pinned), session);
  if (typeof draft === 'string') return refused(scene, session, draft);
  const confirming = { draft, sandboxed: result.sandboxed };
  return { ...pinned, focus: { type: 'goal-form', session, confirming, scroll: 0 } };
}

/** The options open, so that the pins are in sight back in the form. */
function withPins({ view }: Scene, session: string, proposed: string[]): Change {
  const form = goalFormOf(view, session);
  const added = proposed.filter((pin) => !form.proposedPins.includes(pin));
  if (added.length === 0) return withGoalForm(view, session, {});
  return withGoalForm(view, session, {
    texts: { ...form.texts, pins: [createEditor([...new Set([...pinsOf(form), ...added])].join(', '))] },
    choices: { ...form.choices, options: true },
    proposedPins: [...form.proposedPins, ...added],
  });
}

function set({ view }: Scene, session: string, draft: GoalDraft): Change {
  const done = (later: Scene): Change => ({
    ...withoutSent(later.view, objectiveDraft(session), draft.objective),
    ...withGoalForm(later.view, session, NEW_GOAL_FORM),
    ...(isAtForm(later, session) ? { focus: PANE } : {}),
    ...notify('done', 'The goal is set.'),
  });
  return {
    ...withGoalForm(view, session, { isSubmitting: true }),
    effect: call(
      'goal/set',
      { session, draft },
      { done, failed: (later, reason) => refused(later, session, reason) },
    ),
  };
}

function isAt(test: (form: GoalForm) => boolean): (scene: Scene) => boolean {
  return ({ view }) => view.focus.type === 'goal-form' && test(goalFormOf(view, view.focus.session));
}

function lacksCriteria(form: GoalForm): boolean {
  return entriesOf(form, 'check').length + entriesOf(form, 'statement').length === 0;
}

const GOAL_FORM: ActionGroup = {
  title: 'New goal',
  actions: [
    {
      id: 'goal-form.to-check',
      keys: ['enter'],
      sameKeysAs: 'goal-form.set',
      title: 'From the objective, go on to the first check',
      hint: 'add a check',
      applies: isAt((form) => form.field.name === 'objective' && lacksCriteria(form)),
      run: goToField(1),
    },
    {
      id: 'goal-form.set',
      keys: ['enter'],
      title: 'Set the goal, or review it first if there is something to know',
      hint: 'set',
      run: whenConnected(
        withForm(
          (scene, _, { session }) =>
            whyUnseen(scene.view, objectiveDraft(session)) ?? preview(scene, session),
        ),
      ),
    },
    ...fieldKeys('goal-form', goToField),
    {
      id: 'goal-form.choose',
      keys: ['right', 'left'],
      title: 'Show or hide the options, or take the other choice',
      applies: isAt(({ field }) => isChoice(field.name)),
      run: adjust(({ field: { name }, choices }) =>
        isChoice(name) ? { choices: { ...choices, [name]: !choices[name] }, error: null } : {},
      ),
    },
    backKey('goal-form.leave', 'Leave, keeping the text'),
  ],
};

const GOAL_CONFIRMATION: ActionGroup = {
  title: 'Review of a new goal',
  actions: [
    ...confirmationPaging('goal-review'),
    {
      id: 'goal-review.set',
      keys: ['y'],
      sameKeysAs: 'approval.approve',
      title: 'Set the goal, and make its grants',
      hint: 'set',
      caution: 'decision',
      run: whenConnected(
        withForm(
          (scene, _, focus) =>
            whyUnread(scene, 'goal-review') ??
            (focus.confirming ? set(scene, focus.session, focus.confirming.draft) : {}),
        ),
      ),
    },
    backKey(
      'goal-review.back',
      'Back to the form',
      withForm((_, __, focus) => ({ focus: { ...focus, confirming: null } })),
    ),
  ],
};

export const goalFormPage: Page<'goal-form'> = {
  keymaps: [
    { groups: [TEXT, GOAL_FORM], takesText: true },
    { when: (_, { confirming }) => confirming !== null, groups: [GOAL_CONFIRMATION] },
  ],
  body: (scene, focus) => goalConfirmationBody(scene, focus) ?? goalFormBody(scene, focus.session),
  field({ view }, { session, confirming }) {
    const { field, isSubmitting } = goalFormOf(view, session);
    if (confirming || isSubmitting || isChoice(field.name)) return null;
    return {
      indent: LABEL_WIDTH,
      // Joining the lines of a pasted command would make it another command.
      multiline: ['objective', 'check', 'statement', 'may run'].includes(field.name),
      editor: editorOf(view, session, field),
      set: (editor) => withEditor(view, session, field, editor),
    };
  },
  shown: goalShown,
  wheel: { moves: 'goal-review' },
  keepsRows: true,
};
