import { cleanLine } from '../../terminal/clean.ts';
import { span } from '../../terminal/styled.ts';
import { spread } from '../../terminal/wrap.ts';
import { inside, layoutOf } from '../layout.ts';
import { type FormPage, indented } from '../pages/form-rows.ts';
import { recordOf, type Scene } from '../scene.ts';
import { theme } from '../theme.ts';
import { editorWidth, PROMPT_WIDTH, showEditor } from '../writing/editor-rows.ts';
import type { HandoffFocus } from './handoff.ts';

export function handoffPage(scene: Scene, focus: HandoffFocus): FormPage {
  const { body } = layoutOf(scene);
  const width = editorWidth(scene);
  const name = recordOf(scene, focus.session)?.session.name;
  const title = `${focus.status === 'submitting' ? 'Handing' : 'Hand'} ${name} off to ${focus.agent}`;
  const error = focus.error ? indented(span(cleanLine(focus.error), theme.bad), width) : [];
  const faults = error.slice(0, Math.floor(body / 2));
  const height = Math.max(1, body - 1 - faults.length);
  const whole = showEditor(focus.editor, width, Number.POSITIVE_INFINITY);
  const { lines, cursor } = showEditor(focus.editor, width, height);
  const place =
    whole.lines.length > height
      ? [span(`row ${whole.cursor.y + 1} of ${whole.lines.length}`, theme.quiet)]
      : [];
  const head = [spread([span(cleanLine(title), theme.strong)], place, inside(scene.size.columns)), ...faults];
  const rows = focus.status === 'loading' ? [[span('Summing up its work…', theme.quiet)]] : lines;
  return {
    lines: [...head, ...rows.map((row) => [span('▏ ', theme.person), ...row])].slice(0, body),
    cursor: { x: PROMPT_WIDTH + cursor.x, y: head.length + cursor.y },
  };
}
