import type { Editor } from '../../terminal/editor/editor.ts';
import { type EditorLayout, layoutEditor } from '../../terminal/editor/layout.ts';
import type { Scene } from '../scene.ts';

/** The cells before an editor's text: a margin and a prompt. */
export const PROMPT_WIDTH = 3;

/** The cells for the text of an editor that spans the window. */
export function editorWidth({ size }: Scene): number {
  return Math.max(1, size.columns - PROMPT_WIDTH - 1);
}

const layouts = new WeakMap<Editor, { width: number; secret: boolean; layout: EditorLayout }>();

/** At most `height` rows, among them the cursor's. A draft is laid out once, not for each frame of a stream. */
export function showEditor(editor: Editor, width: number, height: number, secret = false): EditorLayout {
  let known = layouts.get(editor);
  if (known?.width !== width || known.secret !== secret) {
    known = { width, secret, layout: layoutEditor(editor, width, { secret }) };
    layouts.set(editor, known);
  }
  const { lines, cursor } = known.layout;
  const top = Math.max(0, cursor.y - height + 1);
  return { lines: lines.slice(top, top + height), cursor: { x: cursor.x, y: cursor.y - top } };
}
