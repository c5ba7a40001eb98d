import type { Position } from '../../terminal/terminal.ts';
import { formPage } from '../form/form-page.ts';
import { goalFormPage } from '../goals/goal-form-page.ts';
import { grantFormPage } from '../grants/grant-form-page.ts';
import { layoutOf } from '../layout.ts';
import { handoffPage } from '../moves/handoff-page.ts';
import type { Scene } from '../scene.ts';
import { fieldOf, PROMPT_WIDTH, showEditor } from './field.ts';

/** The insertion point, where the terminal's own cursor goes, and with it an input method's window. */
export function cursorOf(scene: Scene): Position | null {
  const position = insertionPoint(scene);
  return position && position.x < scene.size.columns && position.y < scene.size.rows ? position : null;
}

function shownForm(scene: Scene): { cursor: Position | null } | null {
  const { focus } = scene.view;
  if (focus.type === 'grant') return grantFormPage(scene, focus.form);
  if (focus.type === 'goal-form') return goalFormPage(scene, focus.session);
  if (focus.type === 'handoff') return handoffPage(scene, focus);
  return focus.type === 'form' ? formPage(scene) : null;
}

function insertionPoint(scene: Scene): Position | null {
  const field = fieldOf(scene);
  if (!field) return null;
  const { header, away, body, bar, menu, dock, shows } = layoutOf(scene);
  const bodyTop = header + away.length;
  if (dock === 0 && body === 0) return null;
  const form = shownForm(scene);
  if (form) return form.cursor && { x: form.cursor.x, y: bodyTop + form.cursor.y };
  const height = Math.max(1, dock - 1);
  const top = shows === 'palette' ? bodyTop : bodyTop + body + bar + menu + dock - height;
  const { cursor } = showEditor(field.editor, field.width, height, field.secret);
  return { x: PROMPT_WIDTH + cursor.x, y: top + cursor.y };
}
