import type { SessionRecord } from '../../model/overview.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type EditorLayout, layoutEditor } from '../../terminal/editor/layout.ts';
import { type Line, span } from '../../terminal/styled.ts';
import type { Field } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import { theme } from './theme.ts';

/** The cells before an editor's text: a margin and a prompt. */
export const PROMPT_WIDTH = 3;

/** The cells for the text of an editor that spans the window, after a label of `indent` cells. */
export function editorWidth({ size }: Scene, indent = 0): number {
  return Math.max(1, size.columns - PROMPT_WIDTH - 1 - indent);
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

/** A field after its prompt, with the cursor's place in the window's columns. */
export function promptRows(scene: Scene, field: Field, prompt: string, height: number) {
  const { editor, secret, placeholder } = field;
  const { lines, cursor } = showEditor(editor, editorWidth(scene), height, secret);
  const rows = placeholder && editorText(editor) === '' ? [[span(placeholder, theme.quiet)]] : lines;
  return {
    lines: rows.map((line, row): Line => [span(row === 0 ? `${prompt} ` : '  ', theme.person), ...line]),
    cursor: { x: PROMPT_WIDTH + cursor.x, y: cursor.y },
  };
}

/** For `Page.fieldTitle`: what is typed, and perhaps for which session. */
export function dockTitle(
  label: string,
  { record, remark }: { record?: SessionRecord; remark?: string } = {},
): Line {
  return [
    span(label, theme.person),
    ...(record ? [span(` ${cleanLine(record.session.name)}`, theme.strong)] : []),
    ...(remark ? [span(` ${remark}`, theme.quiet)] : []),
  ];
}
