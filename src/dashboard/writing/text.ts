import { asMessage } from '../../model/person-command.ts';
import {
  type Editor,
  edit,
  editorText,
  insertText,
  replaceBeforeCursor,
  replaceText,
  textBeforeCursor,
} from '../../terminal/editor/editor.ts';
import type { Key, Paste } from '../../terminal/input.ts';
import { type Action, type ActionGroup, type ActionResult, ANSWERING, type Handler } from '../core/action.ts';
import { type Change, type Effect, notify } from '../core/change.ts';
import { type Field, fieldOf } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import type { Focus, HavingVerbs } from '../core/view.ts';
import { editorWidth } from '../widgets/editor-rows.ts';
import { recallAdvice, rememberMessage } from './drafts.ts';
import { insertMention, TAKES_NO_IMAGES } from './images.ts';
import { pastedImage } from './mentions.ts';
import { mergeTexts } from './merge.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    text: 'new-line' | 'continue' | 'attach' | 'edit-outside';
  }
}

export function withField(run: (field: Field, scene: Scene) => ActionResult): Handler {
  return (scene) => {
    const field = fieldOf(scene);
    return field ? run(field, scene) : 'No text goes here.';
  };
}

/** Within a text of several rows, or `otherwise` past its edge. */
function moveBetweenRows(direction: 'up' | 'down', otherwise: Handler): Handler {
  return (scene, key) => {
    const field = fieldOf(scene);
    const moved = field?.multiline ? moveRow(scene, field, direction) : null;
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
      // Another dashboard may have changed the draft meanwhile.
      if (field)
        return field.set(replaceText(field.editor, mergeTexts(text, edited, editorText(field.editor))));
      return {
        history: rememberMessage(scene.view.history, edited),
        ...notify('failed', `What you wrote for is gone. ${recallAdvice(scene)}`),
      };
    };
  };
}

export const TEXT: ActionGroup = {
  title: 'Text of several lines',
  serves: ANSWERING,
  actions: [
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
      applies: (scene) => fieldOf(scene)?.takesImages !== undefined,
      run: withField(({ editor, set, takesImages }) =>
        takesImages
          ? { ...set(insertMention(editor, '')), ...notify('done', 'Type or paste the path of the image.') }
          : TAKES_NO_IMAGES,
      ),
    },
    {
      id: 'text.edit-outside',
      keys: ['ctrl+g'],
      title: 'Write it in $EDITOR',
      hint: (scene) => (fieldOf(scene)?.hintsEditor ? 'editor' : null),
      applies: isMultiline,
      run: withField(({ editor }, { view }) => ({ effect: editOutside(editorText(editor), view.focus) })),
    },
  ],
};

export function typeInto(scene: Scene, input: Key | Paste): Change {
  const field = fieldOf(scene);
  if (!field) return {};
  const image = input.type === 'paste' && field.takesImages ? pastedImage(input.text) : null;
  if (image) return field.set(insertMention(field.editor, image));
  if (input.type === 'paste' && !field.multiline) {
    return field.set(insertText(field.editor, input.text.trim().replace(/[\r\n]+/g, ' ')));
  }
  const isPastedFirst = input.type === 'paste' && field.runsCommands && field.editor.cursor === 0;
  const given = isPastedFirst ? { ...input, text: asMessage(input.text) } : input;
  const editor = edit(field.editor, given, editorWidth(scene, field.indent));
  const fits = editor && (field.multiline || !editorText(editor).includes('\n'));
  return fits ? field.set(editor) : {};
}

/** Null if there is no row to go to. */
export function moveRow(scene: Scene, { editor, indent }: Field, name: 'up' | 'down'): Editor | null {
  return edit(editor, { type: 'key', name, text: null, at: 0 }, editorWidth(scene, indent));
}

/** The keys that go through a form whose fields may have several rows. */
export function fieldKeys(
  prefix: HavingVerbs<FieldVerb>,
  goTo: (step: -1 | 1) => Handler,
  downHint?: Action['hint'],
  goPastEdge = goTo,
): Action[] {
  return [
    { id: `${prefix}.next`, keys: ['tab'], title: 'Next field', hint: 'next field', run: goTo(1) },
    { id: `${prefix}.previous`, keys: ['shift+tab'], title: 'Previous field', run: goTo(-1) },
    {
      id: `${prefix}.down`,
      keys: ['down'],
      title: 'Down a row',
      hint: downHint,
      run: moveBetweenRows('down', goPastEdge(1)),
    },
    { id: `${prefix}.up`, keys: ['up'], title: 'Up a row', run: moveBetweenRows('up', goPastEdge(-1)) },
  ];
}

export type FieldVerb = 'next' | 'previous' | 'down' | 'up';
