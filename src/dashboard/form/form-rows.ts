/** What all forms look like. */
import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { showEditor } from '../field.ts';
import { theme } from '../theme.ts';
import { LABEL_WIDTH } from './form.ts';

export function marker(hasFocus: boolean): Span {
  return span(hasFocus ? '▸ ' : '  ', theme.person);
}

export function fieldRow(label: string, hasFocus: boolean, value: Line): Line {
  return [marker(hasFocus), span(label.padEnd(LABEL_WIDTH), hasFocus ? theme.strong : theme.quiet), ...value];
}

export function editorRows(editor: Editor, width: number, height: number, placeholder: string) {
  const shown = showEditor(editor, width, height);
  return editorText(editor) === '' ? { ...shown, lines: [[span(placeholder, theme.quiet)]] } : shown;
}

export function indented(text: Span, width: number): Line[] {
  return wrap([text], width).map((row) => [span('  '), ...row]);
}

/**
 * Cuts a form to the window, around the row that has the focus. An error is always in sight.
 * Notes get what is left, and at least two rows of a window that is not tiny.
 */
export function aroundFocus(
  { fields, error, notes }: { fields: Line[]; error: Line[]; notes: Line[] },
  focusRow: number,
  body: number,
): { lines: Line[]; top: number } {
  const fault = error.slice(0, body - 1);
  const below = [...fault, ...notes].slice(
    0,
    Math.max(fault.length, body - fields.length, body >= 8 ? 2 : 0),
  );
  const room = body - below.length;
  const top = Math.max(0, focusRow - room + 1);
  return { lines: [...fields.slice(top, top + room), ...below], top };
}
