import type { Position } from '../../terminal/terminal.ts';
import { layoutOf } from '../layout.ts';
import { shownPage } from '../pages/shown-page.ts';
import type { Scene } from '../scene.ts';
import { PROMPT_WIDTH, showEditor } from './editor-rows.ts';
import { fieldOf } from './field.ts';

/** The insertion point, where the terminal's own cursor goes, and with it an input method's window. */
export function cursorOf(scene: Scene): Position | null {
  const position = insertionPoint(scene);
  return position && position.x < scene.size.columns && position.y < scene.size.rows ? position : null;
}

function insertionPoint(scene: Scene): Position | null {
  const field = fieldOf(scene);
  if (!field) return null;
  const { header, away, body, bar, menu, dock, shows } = layoutOf(scene);
  const bodyTop = header + away.length;
  if (dock === 0 && body === 0) return null;
  const inPage = shownPage(scene)?.cursor;
  if (inPage !== undefined) return inPage && { x: inPage.x, y: bodyTop + inPage.y };
  const height = Math.max(1, dock - 1);
  const top = shows === 'palette' ? bodyTop : bodyTop + body + bar + menu + dock - height;
  const { cursor } = showEditor(field.editor, field.width, height, field.secret);
  return { x: PROMPT_WIDTH + cursor.x, y: top + cursor.y };
}
