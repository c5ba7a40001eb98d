/** The form for one task. Its prompt is a draft like any other, and the rest stays for the next task. */

import { resolve } from 'node:path';
import { longForm } from '../../config/backlog/keys.ts';
import { isDoneWithout } from '../../model/agent.ts';
import { DEFAULT_BACKLOG, type TaskDraft } from '../../model/backlog.ts';
import { qualified } from '../../model/host.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import type { Change } from '../core/change.ts';
import { type Machine, recordOf, type Scene, selectedRecord } from '../core/scene.ts';
import { nextAround } from '../core/steps.ts';
import { agentsOn } from '../machines/known-agents.ts';
import { hasHosts, nextMachine, pathThere, stateOf } from '../machines/machines.ts';
import { placeOf } from '../new-session/place.ts';
import { isOpen, taskAtCursor } from './tasks.ts';

declare module '../core/view.ts' {
  interface PageStates {
    'task-form': unknown;
  }
  interface View {
    taskForm: TaskForm;
  }
}

export const TASK_DRAFT = 'new-task';

const TEXT_FIELDS = ['check', 'after', 'directory', 'backlog'] as const;
const FIELDS = ['prompt', 'check', 'land', 'after', 'agent', 'machine', 'directory', 'backlog'] as const;
type TextField = (typeof TEXT_FIELDS)[number];
export type TaskField = (typeof FIELDS)[number];

export interface TaskForm extends Record<TextField, Editor> {
  field: TaskField;
  machine: Machine;
  /** Null leaves it to the supervisor. */
  agent: string | null;
  land: TaskDraft['land'];
  /** The place and the backlog that the form last took from the cursor. */
  openedOn: string | null;
  isSubmitting: boolean;
  error: string | null;
}

export const BLANK_TASK_FORM: TaskForm = {
  field: 'prompt',
  machine: null,
  agent: null,
  land: 'none',
  check: createEditor(),
  after: createEditor(),
  directory: createEditor(),
  backlog: createEditor(),
  openedOn: null,
  isSubmitting: false,
  error: null,
};

export function isTaskText(field: TaskField): field is TextField {
  return TEXT_FIELDS.some((each) => each === field);
}

export function taskFields(scene: Scene): TaskField[] {
  return FIELDS.filter((field) => field !== 'machine' || hasHosts(scene));
}

/** It joins the backlog under the cursor, in that one's repository, unless that has ended. */
export function openTaskForm(scene: Scene): Change {
  const { taskForm } = scene.view;
  const row = taskAtCursor(scene);
  const joined = row && !row.backlog.parent && isOpen(row.backlog) ? row : undefined;
  const sibling =
    joined && (joined.task.session ?? joined.backlog.tasks.find(({ session }) => session)?.session);
  const near = (sibling ? recordOf(scene, sibling) : selectedRecord(scene))?.session;
  const place = near ? placeOf(near) : { machine: null, directory: scene.cwd };
  const machine = joined ? joined.machine : place.machine;
  const directory =
    machine === place.machine ? pathThere(scene, qualified(machine, ''), place.directory) : '~';
  const openedOn = JSON.stringify([machine, directory, joined?.backlog.id]);
  const texts = { directory: createEditor(directory), backlog: createEditor(joined?.backlog.id ?? '') };
  const form =
    openedOn === taskForm.openedOn ? taskForm : { ...BLANK_TASK_FORM, ...texts, machine, openedOn };
  const { isSubmitting } = taskForm;
  return { focus: { type: 'task-form' }, taskForm: { ...form, isSubmitting, field: 'prompt', error: null } };
}

/** The form with the next value in its field, or null if that field is not one to choose from. */
export function cycledTask(scene: Scene, step: -1 | 1): TaskForm | null {
  const form = scene.view.taskForm;
  if (form.field === 'land')
    return { ...form, land: nextAround(['none', 'merge', 'pr'] as const, form.land, step) };
  if (form.field === 'machine')
    return {
      ...form,
      machine: nextMachine(scene, form.machine, step),
      agent: null,
      directory: createEditor('~'),
    };
  if (form.field !== 'agent') return null;
  const agents = agentsOn(scene.view, form.machine);
  const reports = agents.status === 'found' ? agents.reports : [];
  const names = reports.filter((report) => !isDoneWithout(report)).map(({ name }) => name);
  return { ...form, agent: nextAround([null, ...names], form.agent, step) };
}

export function draftedTask(scene: Scene, prompt: string): { draft: TaskDraft; backlog: string | undefined } {
  const form = scene.view.taskForm;
  const typed = (field: TextField) => editorText(form[field]).trim();
  const base = form.machine === null ? scene.cwd : stateOf(scene, form.machine).home || '/';
  const cwd = /^~(\/|$)/.test(typed('directory')) ? typed('directory') : resolve(base, typed('directory'));
  const { file, draft } = longForm({
    prompt,
    land: form.land,
    after: typed('after')
      .split(/[\s,]+/)
      .filter(Boolean),
    ...(typed('check') && { check: [typed('check')] }),
  });
  const turns = (file.turns ?? []).map((turn) => ({ prompt: turn.prompt, plan: false }));
  const run = { agent: form.agent ?? undefined, cwd, settings: {}, turns, goal: file.goal, grants: [] };
  return { draft: { ...draft, run }, backlog: typed('backlog') || undefined };
}

export const TASK_PLACEHOLDERS: Record<TextField, string> = {
  check: 'none',
  after: 'nothing',
  directory: 'here',
  backlog: DEFAULT_BACKLOG,
};
