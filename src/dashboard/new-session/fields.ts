/** Which fields the form has, and what the arrows make of each. */

import { Access, Approvals } from '../../model/session.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import type { Scene } from '../core/scene.ts';
import { nextAround } from '../core/steps.ts';
import { hasHosts, nextMachine } from '../machines/machines.ts';
import { CHILD_COUNTS } from '../session/settings.ts';
import { choicesOf, chosenAgent, reportsOf, withChoice } from './choices.ts';
import { FORM_FIELDS, type FormField, type SessionForm } from './form.ts';
import { onMachine } from './place.ts';
import { chosenEffort, chosenSandbox, effortsOffered } from './settings.ts';

export function formFields(scene: Scene): FormField[] {
  const { form } = scene.view;
  const isOffered: Partial<Record<FormField, boolean>> = {
    machine: hasHosts(scene) || form.machine !== null,
    base: choicesOf(scene).worktree,
    // An older supervisor's agents say nothing of a sandbox.
    sandbox: !chosenAgent(scene) || chosenSandbox(scene) !== null,
  };
  return FORM_FIELDS.filter((field) => field === form.field || (isOffered[field] ?? true));
}

/** The form with the next value in its field, or null if that field is not one to choose from. */
export function cycled(scene: Scene, step: -1 | 1): SessionForm | null {
  const { view } = scene;
  const { form } = view;
  const choices = choicesOf(scene);
  const next = <T>(values: readonly T[], value: T) => nextAround(values, value, step);
  switch (form.field) {
    case 'machine':
      return form.isSubmitting ? form : onMachine(form, nextMachine(scene, form.machine, step));
    case 'agent': {
      const agent = next(reportsOf(view), chosenAgent(scene));
      if (!agent || agent === chosenAgent(scene)) return form;
      const { model, effort, ...others } = form.touched;
      return { ...form, touched: { ...others, agent: agent.name }, error: null };
    }
    case 'model': {
      const models = ['', ...(chosenAgent(scene)?.models.map(({ id }) => id) ?? [])];
      const typed = editorText(choices.model);
      return models.includes(typed) ? withChoice(scene, { model: createEditor(next(models, typed)) }) : null;
    }
    case 'effort':
      return withChoice(scene, { effort: next([null, ...effortsOffered(scene)], chosenEffort(scene)) });
    case 'sandbox': {
      const sandbox = chosenSandbox(scene);
      return sandbox?.isFree ? withChoice(scene, { sandbox: !sandbox.isOn }) : form;
    }
    case 'plan':
      return { ...form, plan: !form.plan };
    case 'delegate':
      return { ...form, delegate: next(CHILD_COUNTS, form.delegate) };
    case 'worktree':
      return withChoice(scene, { worktree: !choices.worktree });
    case 'access':
      return withChoice(scene, { access: next([null, ...Access.options], choices.access) });
    case 'approvals':
      return withChoice(scene, { approvals: next([null, ...Approvals.options], choices.approvals) });
    default:
      return null;
  }
}
