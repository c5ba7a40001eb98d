/** The new-session form. Its first message is a draft like any other, under `FORM_DRAFT`. */

import { resolve } from 'node:path';
import type { AgentReport } from '../../model/agent.ts';
import { Access, Approvals, type Settings } from '../../model/session.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { call, type Effect } from '../core/change.ts';
import type { Machine, Scene } from '../core/scene.ts';
import { nextAround } from '../core/steps.ts';
import type { View } from '../core/view.ts';
import { agentsOn } from '../machines/known-agents.ts';
import { hasHosts, nextMachine, stateOf } from '../machines/machines.ts';
import { draftOf } from '../writing/drafts.ts';
import { absolute, type DraftMessage } from '../writing/images.ts';
import { sandboxField } from './sandbox-field.ts';

/** The key of the new-session form's first message. */
export const FORM_DRAFT = 'new-session';

const FORM_FIELDS = [
  'message',
  'machine',
  'directory',
  'agent',
  'model',
  'effort',
  'access',
  'approvals',
  'sandbox',
  'plan',
  'worktree',
  'name',
] as const;
export type FormField = (typeof FORM_FIELDS)[number];

/** Null and empty text leave a setting to the person's own agent config. */
export interface SessionForm {
  field: FormField;
  machine: Machine;
  directory: Editor;
  /** What was typed as the directory for the other machines. */
  directories: ReadonlyMap<Machine, Editor>;
  agent: string | null;
  model: Editor;
  effort: string | null;
  access: Access | null;
  approvals: Approvals | null;
  sandbox: boolean | null;
  plan: boolean;
  worktree: boolean;
  name: Editor;
  completions: { typed: string; directories: string[] } | null;
  isSubmitting: boolean;
  error: string | null;
}

export function createForm(directory: string): SessionForm {
  return {
    field: 'message',
    machine: null,
    directories: new Map(),
    directory: createEditor(directory.replace(/\/?$/, '/')),
    agent: null,
    model: createEditor(),
    effort: null,
    access: null,
    approvals: null,
    sandbox: null,
    plan: false,
    worktree: false,
    name: createEditor(),
    completions: null,
    isSubmitting: false,
    error: null,
  };
}

export function isTextField(field: FormField): field is 'directory' | 'model' | 'name' {
  return field === 'directory' || field === 'model' || field === 'name';
}

export function formFields(scene: Scene): FormField[] {
  const { view } = scene;
  const isOffered: Partial<Record<FormField, boolean>> = {
    machine: hasHosts(scene) || view.form.machine !== null,
    // An older supervisor's agents say nothing of a sandbox.
    sandbox: !chosenAgent(view) || chosenSandbox(view) !== null,
  };
  return FORM_FIELDS.filter((field) => field === view.form.field || (isOffered[field] ?? true));
}

/** Agents, models and directories are each machine's own, so none is carried over. */
function movedTo(form: SessionForm, machine: Machine): SessionForm {
  const directories = new Map(form.directories).set(form.machine, form.directory);
  const directory = directories.get(machine) ?? createEditor('~/');
  const forgotten = { agent: null, model: createEditor(), effort: null, completions: null, error: null };
  return { ...form, ...forgotten, machine, directory, directories };
}

/** Where a relative directory starts: where the dashboard runs, or on a host at the home. */
function baseOf(scene: Scene): string {
  const { machine } = scene.view.form;
  return machine === null ? scene.cwd : stateOf(scene, machine).home || '/';
}

export function chosenDirectory(scene: Scene): string {
  const typed = typedDirectory(scene.view.form).trim();
  return /^~(\/|$)/.test(typed) ? typed.replace(/\/+$/, '') : resolve(baseOf(scene), typed);
}

export function reportsOf(view: View): AgentReport[] {
  const agents = agentsOn(view, view.form.machine);
  return agents.status === 'found' ? agents.reports : [];
}

/** The one that the person chose, or else the first that is ready. */
export function chosenAgent(view: View): AgentReport | undefined {
  const reports = reportsOf(view);
  const chosen = reports.find(({ name }) => name === view.form.agent);
  return chosen ?? reports.find(({ status }) => status === 'ready') ?? reports[0];
}

export function chosenSandbox(view: View) {
  return sandboxField(chosenAgent(view), view.form);
}

export function effortsOffered(view: View): string[] {
  const typed = editorText(view.form.model).trim();
  const models = chosenAgent(view)?.models ?? [];
  // Where the model is not known, any effort of the agent's may fit it.
  const chosen = models.filter(({ id, isDefault }) => (typed ? id === typed : isDefault));
  return [...new Set((chosen.length > 0 ? chosen : models).flatMap(({ efforts }) => efforts))];
}

/** An effort lapses when the model changes to one that lacks it. */
export function chosenEffort(view: View): string | null {
  return effortsOffered(view).find((effort) => effort === view.form.effort) ?? null;
}

/** The form with the next value in its field, or null if that field is not one to choose from. */
export function cycled(scene: Scene, step: -1 | 1): SessionForm | null {
  const { view } = scene;
  const { form } = view;
  const next = <T>(values: readonly T[], value: T) => nextAround(values, value, step);
  switch (form.field) {
    case 'machine':
      return form.isSubmitting ? form : movedTo(form, nextMachine(scene, form.machine, step));
    case 'agent': {
      const agent = next(reportsOf(view), chosenAgent(view));
      return agent && agent !== chosenAgent(view)
        ? { ...form, agent: agent.name, model: createEditor(), effort: null, error: null }
        : form;
    }
    case 'model': {
      const models = ['', ...(chosenAgent(view)?.models.map(({ id }) => id) ?? [])];
      const typed = editorText(form.model);
      return models.includes(typed) ? { ...form, model: createEditor(next(models, typed)) } : null;
    }
    case 'effort':
      return { ...form, effort: next([null, ...effortsOffered(view)], chosenEffort(view)) };
    case 'sandbox': {
      const sandbox = chosenSandbox(view);
      return sandbox?.isFree ? { ...form, sandbox: !sandbox.isOn, error: null } : form;
    }
    case 'plan':
      return { ...form, plan: !form.plan };
    case 'worktree':
      return { ...form, worktree: !form.worktree, error: null };
    case 'access':
      return { ...form, access: next([null, ...Access.options], form.access) };
    case 'approvals':
      return { ...form, approvals: next([null, ...Approvals.options], form.approvals) };
    default:
      return null;
  }
}

export function chosenSettings(view: View): Settings {
  const { access, approvals, plan } = view.form;
  const model = editorText(view.form.model).trim();
  const effort = chosenEffort(view);
  const sandbox = chosenSandbox(view)?.isFree ? view.form.sandbox : null;
  return {
    ...(model ? { model } : {}),
    ...(effort ? { effort } : {}),
    ...(access ? { access } : {}),
    ...(approvals ? { approvals } : {}),
    ...(sandbox === null ? {} : { sandbox }),
    ...(plan ? { plan } : {}),
  };
}

export function typedDirectory(form: SessionForm): string {
  return editorText(form.directory);
}

/** Empty until the supervisor has answered for what is typed now. */
export function directoriesOffered(form: SessionForm): string[] {
  return form.completions?.typed === typedDirectory(form) ? form.completions.directories : [];
}

/** With `fillIn`, the field also takes as much as all the directories have in common. */
export function completeDirectory(scene: Scene, fillIn = false): Effect {
  const { machine } = scene.view.form;
  const typed = typedDirectory(scene.view.form);
  return call(
    'directory/complete',
    { typed, base: baseOf(scene) },
    {
      on: machine,
      failed: ({ view }) => (view.form.machine === machine ? {} : { notice: view.notice }),
      done({ view: { form } }, directories) {
        if (form.machine !== machine || typedDirectory(form) !== typed) return {};
        const common = fillIn ? commonStart(directories) : '';
        const directory = common.length > typed.length ? createEditor(common) : form.directory;
        return { form: { ...form, directory, completions: { typed, directories } } };
      },
    },
  );
}

export function commonStart([first = '', ...others]: string[]): string {
  const characters = Array.from(first);
  while (!others.every((other) => other.startsWith(characters.join('')))) characters.pop();
  return characters.join('');
}

export function firstMessage(scene: Scene): DraftMessage {
  const { view } = scene;
  const directory = absolute(scene, scene.cwd, typedDirectory(view.form).trim());
  return { editor: draftOf(view, FORM_DRAFT), machine: view.form.machine, directory, takesImages: true };
}
