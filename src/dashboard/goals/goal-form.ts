/** A goal in the making. Each session keeps its own, and its objective is a draft like any other. */

import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import type { Change } from '../core/change.ts';
import type { View } from '../core/view.ts';
import { draftAbout, draftOf, withDraft } from '../writing/drafts.ts';

/** These take any number of rows: filling the last one adds another. */
const LISTS = ['check', 'statement', 'may run', 'may edit', 'may use'] as const;
const CHOICES = ['options', 'sandbox', 'network'] as const;
const OPTIONS = [
  'statement',
  'money',
  'tokens',
  'time',
  'turns',
  'failures',
  'per check',
  'sandbox',
  'pins',
  'reviewer',
  'network',
  'may run',
  'may edit',
  'may use',
  'uses',
] as const;

/** Also its label. */
export type FieldName = 'objective' | 'check' | 'options' | (typeof OPTIONS)[number];
export type ChoiceName = (typeof CHOICES)[number];

export interface GoalField {
  name: FieldName;
  row: number;
}

export interface GoalForm {
  field: GoalField;
  texts: Partial<Record<FieldName, readonly Editor[]>>;
  /** True departs from the default: options shown, no sandbox, a network for the reviewer. */
  choices: Record<ChoiceName, boolean>;
  /** A pin is proposed once, so that one which the person removed stays out. */
  proposedPins: readonly string[];
  isSubmitting: boolean;
  error: { field: GoalField; text: string } | null;
}

const BLANK = createEditor();

export const NEW_GOAL_FORM: GoalForm = {
  field: { name: 'objective', row: 0 },
  texts: {},
  choices: { options: false, sandbox: false, network: false },
  proposedPins: [],
  isSubmitting: false,
  error: null,
};

export function objectiveDraft(session: string): string {
  return draftAbout('goal', session);
}

export function goalFormOf(view: View, session: string): GoalForm {
  return view.goalForms[session] ?? NEW_GOAL_FORM;
}

export function withGoalForm(view: View, session: string, fields: Partial<GoalForm>): Change {
  return { goalForms: { ...view.goalForms, [session]: { ...goalFormOf(view, session), ...fields } } };
}

export function isChoice(name: FieldName): name is ChoiceName {
  return CHOICES.some((choice) => choice === name);
}

export function isOption(name: FieldName): boolean {
  return OPTIONS.some((option) => option === name);
}

export function isSameField(a: GoalField, b: GoalField): boolean {
  return a.name === b.name && a.row === b.row;
}

/** The rows of a field that hold something. */
export function entriesOf({ texts }: GoalForm, name: FieldName): (GoalField & { text: string })[] {
  return (texts[name] ?? [])
    .map((editor, row) => ({ name, row, text: editorText(editor).trim() }))
    .filter(({ text }) => text !== '');
}

export function fieldsOf(form: GoalForm): GoalField[] {
  const names: FieldName[] = ['objective', 'check', 'options', ...(form.choices.options ? OPTIONS : [])];
  return names.flatMap((name) => {
    if (!LISTS.some((list) => list === name)) return [{ name, row: 0 }];
    const blankRow = (entriesOf(form, name).at(-1)?.row ?? -1) + 1;
    const lastRow = Math.max(blankRow, form.field.name === name ? form.field.row : 0);
    return Array.from({ length: lastRow + 1 }, (_, row) => ({ name, row }));
  });
}

export function editorOf(view: View, session: string, { name, row }: GoalField): Editor {
  if (name === 'objective') return draftOf(view, objectiveDraft(session));
  return goalFormOf(view, session).texts[name]?.[row] ?? BLANK;
}

export function withEditor(view: View, session: string, { name, row }: GoalField, editor: Editor): Change {
  if (name === 'objective')
    return {
      ...withDraft(view, objectiveDraft(session), editor),
      ...withGoalForm(view, session, { error: null }),
    };
  const { texts } = goalFormOf(view, session);
  const before = texts[name] ?? [];
  const rows = Array.from({ length: Math.max(before.length, row + 1) }, (_, index) =>
    index === row ? editor : (before[index] ?? BLANK),
  );
  return withGoalForm(view, session, { texts: { ...texts, [name]: rows }, error: null });
}
