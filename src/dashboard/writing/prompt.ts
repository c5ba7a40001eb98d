/** Enter and Esc for a text in the dock that is not a new message. The page says what they do. */

import type { Editor } from '../../terminal/editor/editor.ts';
import { type Action, type ActionGroup, backKey, WATCHING_ALL } from '../core/action.ts';
import { type Field, focusedPage, type Prompt } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { type Focus, PANE } from '../core/view.ts';
import { TEXT } from './text.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    prompt: 'accept' | 'down' | 'up' | 'cancel';
  }
}

function promptOf(scene: Scene): Prompt | undefined {
  return focusedPage(scene).prompt?.(scene, scene.view.focus);
}

function move(verb: 'down' | 'up', step: -1 | 1): Action {
  return {
    id: `prompt.${verb}`,
    keys: [verb],
    title: `${step > 0 ? 'Next' : 'Previous'} session that passes the filter`,
    serves: WATCHING_ALL,
    applies: (scene) => promptOf(scene)?.move !== undefined,
    run: (scene) => promptOf(scene)?.move?.(scene, step) ?? {},
  };
}

export const PROMPT: ActionGroup = {
  title: 'Answer, reason, name, filter or edited message',
  serves: [...WATCHING_ALL, 'answer'],
  actions: [
    {
      id: 'prompt.accept',
      keys: ['enter'],
      title: 'Accept what is typed',
      hint: (scene) => promptOf(scene)?.verb ?? null,
      run: (scene, key) => promptOf(scene)?.accept(scene, key) ?? {},
    },
    move('down', 1),
    move('up', -1),
    backKey(
      'prompt.cancel',
      'Go back',
      (scene, key) => promptOf(scene)?.cancel?.(scene, key) ?? { focus: PANE },
    ),
  ],
};

/** What the pages that are only a prompt have in common. */
export const PROMPT_PAGE = {
  keymaps: [{ groups: [TEXT, PROMPT], takesText: true }],
  wayOut: 'prompt.cancel',
} as const;

/** For a page that keeps its editor in its own state. */
export function ownField(_: Scene, focus: Extract<Focus, { editor: Editor }>): Field {
  return { editor: focus.editor, set: (editor) => ({ focus: { ...focus, editor } }) };
}
