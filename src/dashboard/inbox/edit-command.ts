/** Editing the command in the approval bar, and approving it so. */
import { whyNotEditable } from '../../model/command-edit.ts';
import type { Request } from '../../model/request.ts';
import { dangerOf } from '../../system/shell-danger.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import type { Action, ActionResult } from '../core/action.ts';
import { notify } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';
import { whyUnseen } from '../writing/draft-sharing.ts';
import { decide } from './decide.ts';
import { onceRead } from './decisions.ts';
import { focusedGroup } from './groups.ts';
import { focusedRequest } from './inbox.ts';
import { replyDraft, replyEditor } from './reply.ts';

/** Of any request that is shown in the bar, as one decision goes to all of them. */
function whyNot(scene: Scene): string | undefined {
  return focusedGroup(scene)?.flatMap((request) => {
    const session = recordOf(scene, request.session)?.session;
    return (session && whyNotEditable(session, request)) ?? [];
  })[0];
}

export const EDIT_COMMAND: Action = {
  id: 'approval.edit',
  keys: ['e'],
  spareKeys: ['E'],
  title: 'Edit the command, and approve it so',
  hint: (scene) => (whyNot(scene) ? null : 'edit'),
  caution: 'decision',
  applies: (scene) => focusedRequest(scene)?.kind === 'command',
  run: (scene, key) =>
    whyNot(scene) ??
    onceRead(({ focus, request }) => {
      const { editor, set } = replyEditor(scene.view, request, 'command');
      const isFresh = editorText(editor) === '' && request.kind === 'command';
      return {
        ...(isFresh && set(createEditor(request.command))),
        focus: { ...focus, writing: 'command', isConfirming: false },
      };
    })(scene, key),
};

export function approveEdited(scene: Scene, focus: FocusOn<'approval'>, request: Request): ActionResult {
  const unseen = whyUnseen(scene.view, replyDraft(focus.request, 'command'));
  if (unseen) return unseen;
  const command = editorText(replyEditor(scene.view, request, 'command').editor);
  if (command.trim() === '') return 'Type the command first.';
  const danger = dangerOf(command);
  if (!danger || focus.isConfirming) return decide(scene, focus, request, { type: 'approve', command });
  return {
    focus: { ...focus, isConfirming: true },
    ...notify(
      'ignored',
      `This command ${danger}. If you mean it, press ${keyOf(scene, 'prompt.accept')} again.`,
    ),
  };
}
