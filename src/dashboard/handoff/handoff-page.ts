import { editorText } from '../../terminal/editor/editor.ts';
import { remember } from '../../terminal/editor/history.ts';
import { type ActionGroup, type ActionResult, withFocus } from '../core/action.ts';
import { call, notify } from '../core/change.ts';
import { soon } from '../core/errand.ts';
import type { Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { type FocusOn, PANE } from '../core/view.ts';
import { select } from '../list/rows.ts';
import { isConnected, whenConnected } from '../machines/machines.ts';
import { TEXT } from '../writing/text.ts';
import {
  type HandoffState,
  handoffBody,
  handoffField,
  proposeHandoff,
  updateHandoff,
  withoutHandoffDraft,
} from './handoff.ts';

declare module '../core/view.ts' {
  interface PageStates {
    handoff: { session: string } & HandoffState;
  }
  interface ActionIds {
    handoff: 'send' | 'refresh' | 'leave';
  }
}

function send(scene: Scene, focus: FocusOn<'handoff'>): ActionResult {
  const { session, agent, editor, status } = focus;
  const cwd = recordOf(scene, session)?.session.cwd;
  const text = editorText(editor);
  if (status !== 'editing' || !cwd) return 'Wait a moment.';
  if (text.trim() === '') return 'Type what the agent should know first.';
  const effect = call(
    'session/create',
    { agent, cwd, continues: session, text },
    {
      done: (later, { id }) => ({
        ...withoutHandoffDraft(later.view, session),
        ...(later.view.focus.type === 'handoff' ? { ...select(later, id), focus: PANE, pane: 'list' } : {}),
        ...notify('done', `Handed off to ${agent}.`),
      }),
      failed: (later, error) => updateHandoff(later, session, { status: 'editing', error }),
    },
  );
  return { focus: { ...focus, status: 'submitting', error: null }, effect };
}

export const HANDOFF: ActionGroup = {
  title: 'Handoff',
  actions: [
    {
      id: 'handoff.send',
      keys: ['enter'],
      title: 'Start the other agent with this text',
      hint: 'hand off',
      run: whenConnected(withFocus('handoff', send)),
    },
    {
      id: 'handoff.refresh',
      keys: ['ctrl+r'],
      title: 'Replace the text with a new summary',
      hint: 'new summary',
      run: withFocus('handoff', ({ view }, focus) =>
        focus.status === 'editing'
          ? {
              ...withoutHandoffDraft(view, focus.session),
              history: remember(view.history, editorText(focus.editor)),
              focus: { ...focus, status: 'loading', error: null },
            }
          : 'Wait a moment.',
      ),
    },
    {
      id: 'handoff.leave',
      keys: ['escape'],
      title: 'Leave, keeping what you wrote',
      hint: 'back',
      run: () => ({ focus: PANE }),
    },
  ],
};

export const handoffPage: Page<'handoff'> = {
  keymaps: [{ groups: [TEXT, HANDOFF], takesText: true }],
  errands: {
    propose: (scene, focus) =>
      focus.status === 'loading' && isConnected(scene) ? soon(focus.session, proposeHandoff(focus)) : null,
  },
  body: handoffBody,
  field: handoffField,
};
