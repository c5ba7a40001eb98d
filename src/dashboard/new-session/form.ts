/** The new-session form. Its first message is a draft like any other, under `FORM_DRAFT`. */

import type { Access, Approvals } from '../../model/session.ts';
import type { StartPreview } from '../../model/starting.ts';
import { createEditor, type Editor } from '../../terminal/editor/editor.ts';
import type { Machine } from '../core/scene.ts';

declare module '../core/view.ts' {
  interface View {
    form: SessionForm;
  }
}

/** The key of the new-session form's first message. */
export const FORM_DRAFT = 'new-session';

export const FORM_FIELDS = [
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
  'delegate',
  'worktree',
  'base',
  'name',
] as const;
export type FormField = (typeof FORM_FIELDS)[number];

/** Null and empty text leave a setting to the person's own agent config. */
export interface Choices {
  agent: string | null;
  model: Editor;
  effort: string | null;
  access: Access | null;
  approvals: Approvals | null;
  sandbox: boolean | null;
  worktree: boolean;
}

export interface Place {
  machine: Machine;
  directory: string;
}

export interface SessionForm {
  field: FormField;
  machine: Machine;
  directory: Editor;
  /** What was typed as the directory for the other machines. */
  directories: ReadonlyMap<Machine, Editor>;
  /** The selected session's repository when the form was last opened. Null before that. */
  openedOn: Place | null;
  /** Why the place of a draft needs a look: it was kept although another repository is selected, or it was not known. */
  doubt: 'kept' | 'guessed' | null;
  /** Only those that the person has touched. The others are as last time in the repository. */
  touched: Partial<Choices>;
  plan: boolean;
  /** How many children it may have at work. Never carried over to the next session. */
  delegate: number;
  /** Where a worktree begins. Empty for the commit that the directory is at. */
  base: Editor;
  name: Editor;
  completions: { typed: string; directories: string[] } | null;
  /** The supervisor's latest answer, or why it gave none. */
  preview: (Place & { agent: string | null; answer: StartPreview | string }) | null;
  isSubmitting: boolean;
  error: string | null;
}

export function createForm(directory: string): SessionForm {
  return {
    field: 'message',
    machine: null,
    directories: new Map(),
    directory: directoryEditor(directory),
    openedOn: null,
    doubt: null,
    touched: {},
    plan: false,
    delegate: 0,
    base: createEditor(),
    name: createEditor(),
    completions: null,
    preview: null,
    isSubmitting: false,
    error: null,
  };
}

export function directoryEditor(directory: string): Editor {
  return createEditor(directory.replace(/\/?$/, '/'));
}

export function isTextField(field: FormField): field is 'directory' | 'model' | 'base' | 'name' {
  return field === 'directory' || field === 'model' || field === 'base' || field === 'name';
}
