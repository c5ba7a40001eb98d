/** Gives a session another directory, as when its own has moved. */

import { isAbsolute, resolve } from 'node:path';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Action, type ActionResult, withSession } from '../core/action.ts';
import { call, notify } from '../core/change.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { whenConnected } from '../machines/machines.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { ownField, PROMPT_PAGE } from '../writing/prompt.ts';

declare module '../core/view.ts' {
  interface PageStates {
    directory: { session: string; editor: Editor };
  }
}

export const SET_DIRECTORY: Action = {
  id: 'session.directory',
  keys: [],
  title: 'Give it another directory…',
  palette: true,
  run: withSession((_, { session: { id, cwd } }) => ({
    focus: { type: 'directory', session: id, editor: createEditor(cwd) },
  })),
};

/** After a refusal the path is still there to be changed. A relative one starts at the session's present directory. */
function save(scene: Scene, focus: FocusOn<'directory'>): ActionResult {
  const typed = editorText(focus.editor).trim();
  const session = recordOf(scene, focus.session)?.session;
  if (typed === '' || !session) return 'Type a directory first.';
  const cwd = isAbsolute(typed) || typed.startsWith('~') ? typed : resolve(session.cwd, typed);
  const done = ({ view }: Scene) => ({
    ...(view.focus === focus && { focus: PANE }),
    ...notify('done', `${session.name} now works in ${cwd}.`),
  });
  return { effect: call('session/set-directory', { session: session.id, cwd }, { done }) };
}

export const directoryPage: Page<'directory'> = {
  ...PROMPT_PAGE,
  field: ownField,
  fieldTitle: (scene, { session }) => dockTitle('Directory', { record: recordOf(scene, session) }),
  prompt: (scene, focus) => ({ verb: 'save', accept: whenConnected(() => save(scene, focus)) }),
};
