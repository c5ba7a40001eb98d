/** The form as rows, cut to the window around the field that has the focus. */

import { basename } from 'node:path';
import { qualified } from '../../model/host.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { keepEnd, truncate } from '../../terminal/wrap.ts';
import { keyOf } from '../core/lookup.ts';
import { layoutOf, type Scene } from '../core/scene.ts';
import { gapOf } from '../widgets/body.ts';
import { editorWidth, PROMPT_WIDTH, showEditor } from '../widgets/editor-rows.ts';
import {
  aroundFocus,
  editorRows,
  type FormBody,
  fieldRows,
  indented,
  LABEL_WIDTH,
  type Value,
} from '../widgets/form-rows.ts';
import { marker } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { draftOf } from '../writing/drafts.ts';
import { attachedLines } from '../writing/images.ts';
import { choicesOf, chosenAgent } from './choices.ts';
import { choosingKeys, explanations, type FieldWords, fieldWords } from './field-words.ts';
import { formFields } from './fields.ts';
import { FORM_DRAFT, type FormField, isTextField } from './form.ts';
import { chosenPlace, describePlace, firstMessage, isSamePlace } from './place.ts';
import { offeredPlaces } from './recent.ts';
import { chosenSandbox } from './settings.ts';

export function formBody(scene: Scene): FormBody {
  const { view } = scene;
  const { form } = view;
  const { body } = layoutOf(scene);
  const width = editorWidth(scene);
  const gap = gapOf(scene);
  const settings = formFields(scene).filter((field) => field !== 'message');
  const title = [span(form.isSubmitting ? 'Starting the session…' : 'New session', theme.strong)];
  const head = [title, ...doubtAboutPlace(scene, width), ...gap];
  const height = Math.max(1, body - 6 - settings.length);
  const message = editorRows(draftOf(view, FORM_DRAFT), width, height, 'What should it do?');
  const isWriting = form.field === 'message';

  const { rows, focus: atSetting } = fieldRows(
    [
      ...head,
      ...message.lines.map((row, index) => [marker(index === 0 && isWriting), ...row]),
      ...attachedLines(scene, firstMessage(scene), width + 2),
      ...gap,
    ],
    settings.map((field) => ({
      label: field,
      hasFocus: field === form.field,
      ...shownValue(scene, field, Math.max(1, width - LABEL_WIDTH)),
    })),
  );
  const inMessage = { x: PROMPT_WIDTH + message.cursor.x, y: head.length + message.cursor.y };
  const focus = isWriting ? inMessage : atSetting;

  const error = form.error ? indented(span(cleanLine(form.error), theme.bad), width) : [];
  const notes = notesOf(scene).flatMap((note) => indented(note, width));
  const { lines, top } = aroundFocus({ fields: [...rows, ...gap], error, notes }, focus.y, body);
  return { lines, cursor: isWriting || isTextField(form.field) ? { x: focus.x, y: focus.y - top } : null };
}

function doubtAboutPlace(scene: Scene, width: number): Line[] {
  const { view } = scene;
  const { doubt } = view.form;
  if (!doubt || editorText(draftOf(view, FORM_DRAFT)) === '') return [];
  const place = cleanLine(describePlace(scene, chosenPlace(scene)));
  const text =
    doubt === 'kept' ? `Your draft stays in ${place}.` : `A draft from earlier. Is it for ${place}?`;
  return indented(span(text, theme.attention), width);
}

function shownValue(scene: Scene, field: Exclude<FormField, 'message'>, width: number): Value {
  const { form } = scene.view;
  const hasFocus = form.field === field;
  const row = (line: Line) => ({ lines: [truncate(line, width)], cursor: { x: 0, y: 0 } });
  if (field === 'name') return textRow(form.name, { hasFocus, width, placeholder: 'from the message' });
  if (field === 'base') return textRow(form.base, { hasFocus, width, placeholder: 'what is checked out' });
  if (field === 'directory') {
    const placeholder = form.machine === null ? 'here' : 'home';
    const shown = textRow(form.directory, { hasFocus, width, placeholder });
    return hasFocus ? shown : row([...shown.lines.flat(), ...otherPlaces(scene)]);
  }
  const words = fieldWords(scene, field);
  if (field === 'model' && hasFocus)
    return textRow(choicesOf(scene).model, { hasFocus, width, placeholder: cleanLine(words.value) });
  const isFixed = field === 'sandbox' && !chosenSandbox(scene)?.isFree;
  const keys = hasFocus && !isFixed ? `  ${choosingKeys(scene)}` : '';
  return row([...truncate(spansOf(words), Math.max(1, width - keys.length)), span(keys, theme.person)]);
}

function spansOf({ value, remark, warns }: FieldWords): Span[] {
  return [
    warns === 'value' ? span(cleanLine(value), theme.attention) : span(cleanLine(value)),
    span(remark && `  ${cleanLine(remark)}`, warns === 'remark' ? theme.attention : theme.quiet),
  ];
}

function textRow(
  editor: Editor,
  { hasFocus, width, placeholder }: { hasFocus: boolean; width: number; placeholder: string },
): Value {
  const shown = editorRows(editor, width, 1, placeholder);
  if (hasFocus || showEditor(editor, width, 2).lines.length === 1) return shown;
  return { ...shown, lines: [[span(keepEnd(cleanLine(editorText(editor)), width))]] };
}

/** Beside the directory, so that nobody types a path that two keys would pick. */
function otherPlaces(scene: Scene): Span[] {
  const key = keyOf(scene, 'form.repository');
  const here = chosenPlace(scene);
  const names = offeredPlaces(scene).flatMap((place, index) =>
    isSamePlace(place, here)
      ? []
      : `${index + 1} ${qualified(place.machine, basename(place.directory) || '/')}`,
  );
  if (!key || names.length === 0) return [];
  return [span(`  ${key}`, theme.person), span(` ${cleanLine(names.join(' · '))}`, theme.quiet)];
}

function notesOf(scene: Scene): Span[] {
  const isAboutAgent = ['message', 'agent', 'name'].includes(scene.view.form.field);
  const advice = isAboutAgent ? chosenAgent(scene)?.advice : null;
  return [
    ...(advice ? [span(cleanLine(advice), theme.attention)] : []),
    ...explanations(scene).flatMap((text) => (text ? span(cleanLine(text), theme.quiet) : [])),
  ];
}
