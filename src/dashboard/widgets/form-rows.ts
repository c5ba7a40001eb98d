/** What all forms look like. */

import { revealLine } from '../../terminal/clean.ts';
import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import type { Position } from '../../terminal/terminal.ts';
import { wrap } from '../../terminal/wrap.ts';
import { PROMPT_WIDTH, showEditor } from './editor-rows.ts';
import { marker } from './indent.ts';
import { theme } from './theme.ts';

export const LABEL_WIDTH = 11;

export interface FormBody {
  lines: Line[];
  /** Null on a field that takes no text. */
  cursor: Position | null;
}

function fieldRow(label: string, hasFocus: boolean, value: Line): Line {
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

export interface Value {
  lines: Line[];
  cursor: Position;
}

/** A text to edit, or out of focus its one row with nothing hidden. */
export function textValue(
  editor: Editor,
  {
    hasFocus,
    width,
    rows,
    placeholder,
  }: { hasFocus: boolean; width: number; rows: number; placeholder: string },
): Value {
  const text = editorText(editor);
  if (hasFocus || text === '') return editorRows(editor, width, rows, placeholder);
  return { lines: [[span(revealLine(text))]], cursor: { x: 0, y: 0 } };
}

/** `key` changes it, and is empty out of focus. */
export function choiceValue(chosen: string, key: string): Value {
  return {
    lines: [[span(revealLine(chosen)), span(key && `  ${key}`, theme.person)]],
    cursor: { x: 0, y: 0 },
  };
}

interface LabelledValue extends Value {
  label: string;
  hasFocus: boolean;
}

/** The fields under `head`, and where the cursor is among all those rows. */
export function fieldRows(head: Line[], fields: LabelledValue[]): { rows: Line[]; focus: Position } {
  const rows = [...head];
  let focus: Position = { x: 0, y: 0 };
  for (const { label, hasFocus, lines, cursor } of fields) {
    if (hasFocus) focus = { x: PROMPT_WIDTH + LABEL_WIDTH + cursor.x, y: rows.length + cursor.y };
    rows.push(...lines.map((line, row) => fieldRow(row ? '' : label, hasFocus && row === 0, line)));
  }
  return { rows, focus };
}
