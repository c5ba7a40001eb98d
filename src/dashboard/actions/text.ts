import {
  editorText,
  insertText,
  replaceBeforeCursor,
  replaceText,
  textBeforeCursor,
} from '../../terminal/editor/editor.ts';
import { remember } from '../../terminal/editor/history.ts';
import { type Effect, notify } from '../change.ts';
import type { Scene } from '../scene.ts';
import type { Focus } from '../view.ts';
import { type Field, fieldOf, moveRow } from '../writing/field.ts';
import { insertMention, isWritingMessage, TAKES_NO_IMAGES, takesImages } from '../writing/images.ts';
import type { Action, Outcome, Run } from './action.ts';
import { recallAdvice } from './lookup.ts';

export function withField(run: (field: Field, scene: Scene) => Outcome): Run {
  return (scene) => {
    const field = fieldOf(scene);
    return field ? run(field, scene) : 'No text goes here.';
  };
}

/** Within a text of several rows, or `otherwise` past its edge. */
export function moveBetweenRows(direction: 'up' | 'down', otherwise: Run): Run {
  return (scene, key) => {
    const field = fieldOf(scene);
    const moved = field?.multiline ? moveRow(field, direction) : null;
    return field && moved ? field.set(moved) : otherwise(scene, key);
  };
}

function isMultiline(scene: Scene): boolean {
  return fieldOf(scene)?.multiline ?? false;
}

function editOutside(text: string, focus: Focus): Effect {
  return async ({ terminal, programs }) => {
    const edited = await terminal.lend(() => programs.edit(text));
    return (scene) => {
      const field = scene.view.focus === focus ? fieldOf(scene) : null;
      if (field) return field.set(replaceText(field.editor, edited));
      return {
        history: remember(scene.view.history, edited),
        ...notify('failed', `What you wrote for is gone. ${recallAdvice(scene)}`),
      };
    };
  };
}

export const TEXT: Action[] = [
  {
    id: 'text.new-line',
    keys: ['ctrl+j', 'shift+enter', 'alt+enter'],
    title: 'New line',
    applies: isMultiline,
    run: withField(({ editor, set }) => set(insertText(editor, '\n'))),
  },
  {
    id: 'text.continue',
    keys: ['enter'],
    fixed: true,
    keysLabel: '\\ Enter',
    title: 'New line, in any terminal',
    applies(scene) {
      const field = fieldOf(scene);
      return field?.multiline === true && textBeforeCursor(field.editor).endsWith('\\');
    },
    run: withField(({ editor, set }) => set(replaceBeforeCursor(editor, 1, '\n'))),
  },
  {
    id: 'text.attach',
    keys: ['ctrl+o'],
    title: 'Attach an image to a new message: @ and its path',
    applies: isWritingMessage,
    run: withField(({ editor, set }, scene) =>
      takesImages(scene)
        ? { ...set(insertMention(editor, '')), ...notify('done', 'Type or paste the path of the image.') }
        : TAKES_NO_IMAGES,
    ),
  },
  {
    id: 'text.edit-outside',
    keys: ['ctrl+g'],
    title: 'Write it in $EDITOR',
    // Elsewhere the rule above the text names this key.
    hint: ({ view }) => (view.focus.type === 'handoff' ? 'editor' : null),
    applies: isMultiline,
    run: withField(({ editor }, { view }) => ({ effect: editOutside(editorText(editor), view.focus) })),
  },
];
