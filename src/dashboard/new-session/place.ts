/** Where the session is to start: its machine and its directory. */

import { resolve } from 'node:path';
import { shortPath } from '../../model/format.ts';
import { hostOf, qualified } from '../../model/host.ts';
import { repoOf } from '../../model/repository.ts';
import type { Session } from '../../model/session.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import { call, type Effect } from '../core/change.ts';
import { type Machine, type Scene, selectedRecord } from '../core/scene.ts';
import { cursorRow, listRows } from '../list/rows.ts';
import { stateOf } from '../machines/machines.ts';
import { draftOf } from '../writing/drafts.ts';
import { absolute, type DraftMessage } from '../writing/images.ts';
import { createForm, directoryEditor, FORM_DRAFT, type Place, type SessionForm } from './form.ts';

export function typedDirectory(form: SessionForm): string {
  return editorText(form.directory);
}

/** Where a relative directory starts: where the dashboard runs, or on a host at the home. */
function baseOf(scene: Scene): string {
  const { machine } = scene.view.form;
  return machine === null ? scene.cwd : stateOf(scene, machine).home || '/';
}

/** As the supervisor is given it. */
export function chosenDirectory(scene: Scene): string {
  const typed = typedDirectory(scene.view.form).trim();
  return /^~(\/|$)/.test(typed) ? typed.replace(/\/+$/, '') : resolve(baseOf(scene), typed);
}

/** With the whole path, once the machine's home is known. */
export function chosenPlace(scene: Scene): Place {
  const { machine } = scene.view.form;
  const { home = '~' } = stateOf(scene, machine);
  return { machine, directory: chosenDirectory(scene).replace(/^~/, () => home) };
}

export function placeOf(session: Session): Place {
  return { machine: hostOf(session.id), directory: repoOf(session) };
}

export function isSamePlace(one: Place, other: Place | null): boolean {
  return one.machine === other?.machine && one.directory === other.directory;
}

function shortDirectory(scene: Scene, { machine, directory }: Place): string {
  return shortPath(directory, { home: stateOf(scene, machine).home });
}

/** Not yet cleaned. */
export function describePlace(scene: Scene, place: Place): string {
  return qualified(place.machine, shortDirectory(scene, place));
}

/** Agents, models and directories are each machine's own, so none is carried over. */
export function onMachine(form: SessionForm, machine: Machine): SessionForm {
  if (machine === form.machine) return form;
  const directories = new Map(form.directories).set(form.machine, form.directory);
  const directory = directories.get(machine) ?? createEditor('~/');
  const { agent, model, effort, ...touched } = form.touched;
  return { ...form, machine, directory, directories, touched, doubt: null, completions: null, error: null };
}

export function movedTo(scene: Scene, form: SessionForm, place: Place): SessionForm {
  const directory = directoryEditor(shortDirectory(scene, place));
  return { ...onMachine(form, place.machine), directory, doubt: null, error: null };
}

/** That of the session or the heading under the cursor, or else where the dashboard was opened. */
function selectedPlace(scene: Scene): Place {
  const record = selectedRecord(scene) ?? listRows(scene)[cursorRow(scene)]?.group.records[0];
  return record ? placeOf(record.session) : { machine: null, directory: scene.cwd };
}

/** On the selected repository, unless a draft is under way for another. */
export function openedForm(scene: Scene): SessionForm {
  const { view } = scene;
  const place = selectedPlace(scene);
  const form = { ...view.form, field: 'message', openedOn: place, error: null } as const;
  if (form.isSubmitting || isSamePlace(place, view.form.openedOn)) return form;
  const hasDraft = editorText(draftOf(view, FORM_DRAFT)).trim() !== '';
  if (hasDraft && view.form.openedOn)
    return { ...form, doubt: isSamePlace(place, chosenPlace(scene)) ? null : 'kept' };
  // A draft is saved without its place, so one from an earlier dashboard has none.
  return { ...movedTo(scene, emptied(form), place), openedOn: place, doubt: hasDraft ? 'guessed' : null };
}

export function emptied({ machine, directory, directories, preview }: SessionForm): SessionForm {
  return { ...createForm(''), machine, directory, directories, preview };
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
