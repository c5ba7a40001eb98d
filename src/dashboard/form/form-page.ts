/** The form as rows, cut to the window around the field that has the focus. */

import { basename } from 'node:path';
import { cleanLine } from '../../terminal/clean.ts';
import { editorText } from '../../terminal/editor/editor.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import type { Position } from '../../terminal/terminal.ts';
import { keyOf } from '../actions/lookup.ts';
import { agentsOn } from '../known-agents.ts';
import { layoutOf } from '../layout.ts';
import { machineName, machinesOf, stateOf } from '../machines.ts';
import { aroundFocus, editorRows, fieldRow, indented, marker } from '../pages/form-rows.ts';
import { perScene, type Scene } from '../scene.ts';
import { MEANINGS } from '../session/settings.ts';
import { theme } from '../theme.ts';
import { draftOf, FORM_DRAFT } from '../writing/drafts.ts';
import { PROMPT_WIDTH, showEditor } from '../writing/field.ts';
import { attachedLines } from '../writing/images.ts';
import {
  chosenAgent,
  chosenEffort,
  directoriesOffered,
  effortsOffered,
  type FormField,
  formFields,
  isTextField,
  LABEL_WIDTH,
  reportsOf,
} from './form.ts';

type SettingField = Exclude<FormField, 'message'>;

const UNSET = 'Left to your own agent config, or else to Reeve:';

export const formPage = perScene((scene): { lines: Line[]; cursor: Position | null } => {
  const { view, size } = scene;
  const { form } = view;
  const { body } = layoutOf(scene);
  const width = Math.max(1, size.columns - PROMPT_WIDTH - 1);
  const gap: Line[] = body >= 16 ? [[]] : [];

  const message = editorRows(
    draftOf(view, FORM_DRAFT),
    width,
    Math.max(1, body - 5 - formFields(scene).length),
    'What should it do?',
  );
  const lines: Line[] = [
    [span(form.submitting ? 'Starting the session…' : 'New session', theme.strong)],
    ...gap,
  ];
  let focus: Position = { x: PROMPT_WIDTH + message.cursor.x, y: lines.length + message.cursor.y };
  lines.push(
    ...message.lines.map((row, index) => [marker(index === 0 && form.field === 'message'), ...row]),
    ...attachedLines(scene, width + 2),
    ...gap,
  );

  for (const field of formFields(scene)) {
    if (field === 'message') continue;
    const value = shownValue(scene, field, Math.max(1, width - LABEL_WIDTH));
    if (field === form.field) focus = { x: PROMPT_WIDTH + LABEL_WIDTH + value.x, y: lines.length };
    lines.push(fieldRow(field, field === form.field, value.line));
  }

  const error = form.error ? indented(span(cleanLine(form.error), theme.bad), width) : [];
  const notes = remarks(scene).flatMap((remark) => indented(remark, width));
  const { lines: shown, top } = aroundFocus({ fields: [...lines, ...gap], error, notes }, focus.y, body);
  const hasCursor = form.field === 'message' || isTextField(form.field);
  return {
    lines: shown,
    cursor: hasCursor ? { x: focus.x, y: focus.y - top } : null,
  };
});

function shownValue(scene: Scene, field: SettingField, width: number): { line: Line; x: number } {
  const { view } = scene;
  const { form } = view;
  if (isTextField(field)) {
    const placeholder = {
      directory: form.machine === null ? 'here' : 'home',
      model: 'default',
      name: 'from the message',
    }[field];
    const { lines, cursor } = editorRows(form[field], width, 1, placeholder);
    const fitsOneRow = showEditor(form[field], width, 2).lines.length === 1;
    const whole = [span(`…${cleanLine(editorText(form[field])).slice(1 - width)}`)];
    return { line: fitsOneRow || form.field === field ? (lines[0] ?? []) : whole, x: cursor.x };
  }
  const [chosen, remark] = choice(scene, field);
  const line = [
    chosen ? span(cleanLine(chosen)) : span('default', theme.quiet),
    span(remark && `  ${cleanLine(remark)}`, theme.quiet),
    span(form.field === field ? `  ${choosingKeys(scene)}` : '', theme.person),
  ];
  return { line, x: 0 };
}

/** The value of a field to choose from, and a remark on it. Null leaves it to the default. */
function choice(
  scene: Scene,
  field: 'machine' | 'agent' | 'effort' | 'access' | 'approvals' | 'plan' | 'worktree',
): [string | null, string] {
  const { view } = scene;
  const { machine } = view.form;
  const { status } = stateOf(scene, machine).reach;
  switch (field) {
    case 'machine':
      return [machineName(machine), status === 'connected' ? '' : status];
    case 'agent': {
      const agent = chosenAgent(view);
      const reports = reportsOf(view);
      if (!agent)
        return [
          view.form.agent,
          agentsOn(view, machine).status === 'unknown' && status !== 'away' ? 'looking…' : '',
        ];
      const place = reports.length > 1 ? `${reports.indexOf(agent) + 1} of ${reports.length}` : '';
      return [agent.name, place || (agent.version ?? '')];
    }
    case 'effort':
      return [chosenEffort(view), ''];
    case 'plan':
      return [view.form.plan ? 'on' : null, ''];
    case 'worktree':
      return [view.form.worktree ? 'on' : 'off', ''];
    default:
      return [view.form[field], ''];
  }
}

function choosingKeys(scene: Scene): string {
  return `${keyOf(scene, 'form.previous-choice')} ${keyOf(scene, 'form.next-choice')}`;
}

function remarks(scene: Scene): Span[] {
  const { view } = scene;
  const { form } = view;
  const agent = chosenAgent(view);
  const quiet = (text: string) => (text ? [span(cleanLine(text), theme.quiet)] : []);
  switch (form.field) {
    case 'machine':
      return quiet(
        machinesOf(scene)
          .map(({ name }) => machineName(name))
          .join(', '),
      );
    case 'directory': {
      const names = directoriesOffered(form).map((directory) => `${basename(directory)}/`);
      return quiet(names.slice(0, 100).join(' '));
    }
    case 'model':
      return quiet(
        `Type one, or choose with ${choosingKeys(scene)}: ${agent?.models.map(({ id }) => id).join(', ') || 'none listed'}`,
      );
    case 'effort':
      return quiet(effortsOffered(view).join(', ') || 'No levels of effort are listed.');
    case 'plan':
      return quiet('In plan mode it changes nothing until you approve its plan.');
    case 'worktree':
      return quiet('On, it works on a branch and in a git worktree of its own, which you merge later.');
    case 'access':
      return quiet(form.access ? MEANINGS[form.access] : `${UNSET} workspace.`);
    case 'approvals':
      return quiet(form.approvals ? MEANINGS[form.approvals] : `${UNSET} ask.`);
    default:
      return [
        ...(agent?.advice ? [span(cleanLine(agent.advice), theme.attention)] : []),
        ...(agent?.caveats.flatMap(quiet) ?? []),
      ];
  }
}
