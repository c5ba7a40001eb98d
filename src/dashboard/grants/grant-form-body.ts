/** The form of a grant as rows, and under it what the grant would do. */

import { plural } from '../../model/format.ts';
import { consequencesOf } from '../../model/grant.ts';
import { revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { keyOf } from '../core/lookup.ts';
import { layoutOf, recordOf, type Scene } from '../core/scene.ts';
import { entryRow } from '../inbox/decision-row.ts';
import { onMachine, pathThere } from '../machines/machines.ts';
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
} from '../widgets/form-rows.ts';
import { theme } from '../widgets/theme.ts';
import {
  fieldsOf,
  type GrantField,
  type GrantForm,
  isChoice,
  reachOf,
  subjectOf,
  trialOf,
} from './grant-form.ts';
import { coverText } from './wording.ts';

const PLACEHOLDERS = { subject: '', for: 'such as 2h', uses: 'such as 20', pins: 'files, with commas' };
const SUBJECT_ROWS = 3;

export function grantFormBody(scene: Scene, form: GrantForm): FormBody {
  const { body } = layoutOf(scene);
  const width = editorWidth(scene);
  const gap = gapOf(scene);
  const { rows, focus } = fieldRows(
    [[span('New grant', theme.strong)], ...gap],
    fieldsOf(form).map((field) => ({
      label: field === 'subject' ? subjectOf(form.proposed).label : field,
      hasFocus: field === form.field,
      ...shownValue(scene, form, field, Math.max(1, width - LABEL_WIDTH)),
    })),
  );

  const trial = trialOf(form);
  const fault = form.error ?? (typeof trial === 'string' ? trial : null);
  const error = fault ? indented(span(revealLine(fault), theme.bad), width) : [];
  const notes = noteLines(form, width, gap);
  const { lines, top } = aroundFocus({ fields: [...rows, ...gap], error, notes }, focus.y, body);
  return { lines, cursor: isChoice(form.field) ? null : { x: focus.x, y: focus.y - top } };
}

function shownValue(scene: Scene, form: GrantForm, field: GrantField, width: number) {
  const hasFocus = field === form.field;
  if (!isChoice(field)) {
    const rows = field === 'subject' ? SUBJECT_ROWS : 1;
    return textValue(form.texts[field], { hasFocus, width, rows, placeholder: PLACEHOLDERS[field] });
  }
  const { session } = form.request;
  const { name = '', repo = form.dir } = recordOf(scene, session)?.session ?? {};
  const there = (path: string) => `${pathThere(scene, session, path)}${onMachine(scene, session)}`;
  const { scope } = form.choices;
  const place = scope === 'session' ? name : there(scope === 'directory' ? form.dir : repo);
  const text = field === 'scope' ? `${scope} ${place}` : form.choices[field];
  return choiceValue(text, hasFocus ? keyOf(scene, 'grant-form.choose') : '');
}

/** A small window shows only the first rows. The confirmation that follows shows all that matters. */
function noteLines(form: GrantForm, width: number, gap: Line[]): Line[] {
  const reach = reachOf(form);
  const trial = trialOf(form);
  const sentence = `${reach.deny ? 'Denies' : 'Allows'}: ${revealLine(coverText(reach.cover))}`;
  const meaning = [
    ...indented(span(sentence, theme.strong), width).slice(0, SUBJECT_ROWS),
    ...consequencesOf(reach).flatMap((text) => indented(span(text, theme.attention), width)),
  ];
  if (trial === null || typeof trial === 'string') return meaning;
  const count =
    trial.tried === 0
      ? 'No past requests to try it on.'
      : `Would have covered ${trial.covered} of ${plural(trial.tried, 'past request')}.`;
  const counted = indented(span(count, theme.quiet), width);
  const covered = trial.latest.map((row) => [span('  '), ...entryRow(row, width)]);
  const isRoomy = gap.length > 0;
  return isRoomy
    ? [...meaning, ...gap, ...counted, ...covered]
    : [...counted, ...covered.slice(0, 1), ...meaning];
}
