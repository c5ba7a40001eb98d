import type { Position } from '../../terminal/terminal.ts';
import { bodyOf, fieldOf } from '../core/page.ts';
import { layoutOf, type Scene } from '../core/scene.ts';
import { editorWidth, PROMPT_WIDTH, showEditor } from '../widgets/editor-rows.ts';

/** The insertion point, where the terminal's own cursor goes, and with it an input method's window. */
export function cursorOf(scene: Scene): Position | null {
  const position = insertionPoint(scene);
  return position && position.x < scene.size.columns && position.y < scene.size.rows ? position : null;
}

function insertionPoint(scene: Scene): Position | null {
  const field = fieldOf(scene);
  if (!field) return null;
  const { header, away, body, bar, menu, dock } = layoutOf(scene);
  const bodyTop = header + away.length;
  if (dock === 0 && body === 0) return null;
  const inPage = bodyOf(scene)?.cursor;
  if (inPage !== undefined) return inPage && { x: inPage.x, y: bodyTop + inPage.y };
  const height = Math.max(1, dock - 1);
  const top = bodyTop + body + bar + menu + dock - height;
  const { cursor } = showEditor(field.editor, editorWidth(scene), height, field.secret);
  return { x: PROMPT_WIDTH + cursor.x, y: top + cursor.y };
}
