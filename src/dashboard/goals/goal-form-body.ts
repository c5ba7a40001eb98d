/** The form of a goal as rows, and under it what the field in focus means. */

import { formatSpan, formatTokens } from '../../model/format.ts';
import { DEFAULT_BUDGET, DEFAULT_CHECK_LIMIT_MS } from '../../model/goal.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { keyOf } from '../core/lookup.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import { gapOf } from '../widgets/body.ts';
import { editorWidth } from '../widgets/editor-rows.ts';
import {
  aroundFocus,
  choiceValue,
  type FormBody,
  fieldRows,
  indented,
  LABEL_WIDTH,
  textValue,
  type Value,
} from '../widgets/form-rows.ts';
import { theme } from '../widgets/theme.ts';
import { DEFAULT_USES } from './goal-draft.ts';
import {
  type ChoiceName,
  editorOf,
  entriesOf,
  type FieldName,
  fieldsOf,
  type GoalField,
  type GoalForm,
  goalFormOf,
  isChoice,
  isSameField,
} from './goal-form.ts';

const TEXT_ROWS = 4;
const GRANTED = 'It is a grant for this session, and ends with the goal.';

const PLACEHOLDERS: Record<Exclude<FieldName, ChoiceName>, string> = {
  objective: 'What should hold in the end?',
  check: 'a command, such as npm test',
  statement: 'a sentence for a reviewer',
  money: 'no limit',
  tokens: formatTokens(DEFAULT_BUDGET.tokens),
  time: formatSpan(DEFAULT_BUDGET.ms),
  turns: String(DEFAULT_BUDGET.turns),
  failures: String(DEFAULT_BUDGET.failures),
  'per check': formatSpan(DEFAULT_CHECK_LIMIT_MS),
  pins: 'files, with commas',
  reviewer: "this session's agent",
  'may run': 'a command',
  'may edit': 'a glob',
  'may use': 'a tool',
  uses: String(DEFAULT_USES),
};

const MEANINGS: Record<FieldName, string> = {
  objective: 'Reeve keeps the agent at it, turn after turn, until it is met or a budget is spent.',
  check: 'Reeve runs it after each turn. It passes with exit code 0.',
  options: 'Statements, budgets, the sandbox, pins, the reviewer and grants.',
  statement: 'A separate, read-only reviewer judges it once the checks pass.',
  money: 'In dollars, for an agent that reports cost.',
  tokens: 'Input and output together, as in 500k.',
  time: 'By the clock, from now. Pauses count too.',
  turns: 'The last one is still run to its end, and checked.',
  failures: 'This many failed turns end the goal.',
  'per check': 'A check that takes longer has failed.',
  sandbox: 'A check runs code that the agent may have edited.',
  pins: 'If one changes, no check runs until you accept it, and the grants for commands end.',
  reviewer: 'An agent or a profile, for the statements.',
  network: 'Whether the reviewer may use the network.',
  'may run': `${GRANTED} End it with a space and ... to allow any arguments.`,
  'may edit': GRANTED,
  'may use': GRANTED,
  uses: 'How often each grant may approve.',
};

export function goalFormBody(scene: Scene, session: string): FormBody {
  const { body } = layoutOf(scene);
  const form = goalFormOf(scene.view, session);
  const width = editorWidth(scene);
  const room = Math.max(1, width - LABEL_WIDTH);
  const gap = gapOf(scene);
  const { error } = form;
  const fault = error ? wrap([span(revealLine(error.text), theme.bad)], room) : [];
  const fields = fieldsOf(form).map((field) => {
    const { lines, cursor } = shownValue(scene, session, field, room);
    const isAtFault = error !== null && isSameField(field, error.field);
    const hasFocus = isSameField(field, form.field);
    return {
      label: field.name,
      hasFocus,
      cursor,
      isAtFault,
      lines: isAtFault ? [...lines, ...fault] : lines,
    };
  });
  const { rows, focus } = fieldRows([...headLines(scene, session), ...gap], fields);

  // An error stands under its field, and takes the place of the notes.
  const current = fields.find(({ hasFocus }) => hasFocus);
  const under = current?.isAtFault ? Math.min(current.lines.length - 1 - current.cursor.y, body - 1) : 0;
  const meaning = current?.isAtFault ? [] : indented(span(MEANINGS[form.field.name], theme.quiet), width);
  const notes = meaning.length === 1 || rows.length + meaning.length < body ? [...gap, ...meaning] : meaning;
  const { lines, top } = aroundFocus({ fields: rows, error: [], notes }, focus.y + under, body);
  return { lines, cursor: isChoice(form.field.name) ? null : { x: focus.x, y: focus.y - top } };
}

function headLines(scene: Scene, id: string): Line[] {
  const { name = '', goal } = recordOf(scene, id)?.session ?? {};
  const title = goalFormOf(scene.view, id).isSubmitting
    ? 'Setting the goal…'
    : `New goal for ${cleanLine(name)}`;
  return [
    [span(title, theme.strong)],
    ...(goal ? [[span(`follows: ${cleanLine(goal.objective)}`, theme.quiet)]] : []),
  ];
}

function shownValue(scene: Scene, session: string, field: GoalField, width: number): Value {
  const form = goalFormOf(scene.view, session);
  const { name, row } = field;
  const hasFocus = isSameField(field, form.field);
  if (isChoice(name))
    return choiceValue(chosen(form, name), hasFocus ? keyOf(scene, 'goal-form.choose') : '');
  const editor = editorOf(scene.view, session, field);
  const placeholder = row > 0 ? 'another, if you like' : PLACEHOLDERS[name];
  return textValue(editor, { hasFocus, width, rows: TEXT_ROWS, placeholder });
}

function chosen(form: GoalForm, name: ChoiceName): string {
  const isOn = form.choices[name];
  if (name === 'sandbox') return isOn ? 'none: checks have your rights' : "the session's, if it has one";
  if (name === 'network') return isOn ? 'allowed for the reviewer' : 'none for the reviewer';
  if (isOn) return 'shown';
  const limit = (field: 'time' | 'turns' | 'tokens') =>
    entriesOf(form, field)[0]?.text ?? PLACEHOLDERS[field];
  return `${limit('time')}, ${limit('turns')} turns, ${limit('tokens')} tokens, and more`;
}
