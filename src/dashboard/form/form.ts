/** The new-session form. Its first message is a draft like any other, under `FORM_DRAFT`. */
import type { AgentReport } from '../../model/agent.ts';
import { Access, Approvals, type Settings } from '../../model/session.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { call, type Effect } from '../change.ts';
import type { View } from '../view.ts';

export const FORM_FIELDS = ['message', 'directory', 'agent', 'model', 'access', 'approvals', 'name'] as const;
export type FormField = (typeof FORM_FIELDS)[number];

export const LABEL_WIDTH = 11;

/** Null and empty text leave a setting to the person's own agent config. */
export interface Form {
  field: FormField;
  directory: Editor;
  agent: string | null;
  model: Editor;
  access: Access | null;
  approvals: Approvals | null;
  name: Editor;
  completions: { typed: string; directories: string[] } | null;
  submitting: boolean;
  error: string | null;
}

export function createForm(directory: string): Form {
  return {
    field: 'message',
    directory: createEditor(directory.replace(/\/?$/, '/')),
    agent: null,
    model: createEditor(),
    access: null,
    approvals: null,
    name: createEditor(),
    completions: null,
    submitting: false,
    error: null,
  };
}

export function isTextField(field: FormField): field is 'directory' | 'model' | 'name' {
  return field === 'directory' || field === 'model' || field === 'name';
}

function reportsOf({ agents }: View): AgentReport[] {
  return agents.status === 'found' ? agents.reports : [];
}

/** The one that the person chose, or else the first that is ready. */
export function chosenAgent(view: View): AgentReport | undefined {
  const reports = reportsOf(view);
  const chosen = reports.find(({ name }) => name === view.form.agent);
  return chosen ?? reports.find(({ status }) => status === 'ready') ?? reports[0];
}

/** The form with the next value in its field, or null if that field is not one to choose from. */
export function cycled(view: View, step: -1 | 1): Form | null {
  const { form } = view;
  const next = <T>(values: readonly T[], value: T) =>
    values.at((values.indexOf(value) + step) % values.length);
  switch (form.field) {
    case 'agent': {
      const agent = next(reportsOf(view), chosenAgent(view));
      return agent && agent !== chosenAgent(view)
        ? { ...form, agent: agent.name, model: createEditor() }
        : form;
    }
    case 'model': {
      const models = ['', ...(chosenAgent(view)?.models.map(({ id }) => id) ?? [])];
      const typed = editorText(form.model);
      return models.includes(typed) ? { ...form, model: createEditor(next(models, typed)) } : null;
    }
    case 'access':
      return { ...form, access: next([null, ...Access.options], form.access) ?? null };
    case 'approvals':
      return { ...form, approvals: next([null, ...Approvals.options], form.approvals) ?? null };
    default:
      return null;
  }
}

export function chosenSettings({ model, access, approvals }: Form): Settings {
  const id = editorText(model).trim();
  return { ...(id ? { model: id } : {}), ...(access ? { access } : {}), ...(approvals ? { approvals } : {}) };
}

export function typedDirectory(form: Form): string {
  return editorText(form.directory);
}

/** Empty until the supervisor has answered for what is typed now. */
export function directoriesOffered(form: Form): string[] {
  return form.completions?.typed === typedDirectory(form) ? form.completions.directories : [];
}

/** With `fillIn`, the field also takes as much as all the directories have in common. */
export function completeDirectory(typed: string, base: string, fillIn = false): Effect {
  return call(
    'directory/complete',
    { typed, base },
    {
      done({ view: { form } }, directories) {
        if (typedDirectory(form) !== typed) return {};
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
