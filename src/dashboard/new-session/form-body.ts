/** The form as rows, cut to the window around the field that has the focus. */

import { basename } from 'node:path';
import { MEANINGS } from '../../model/mode-wording.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { editorText } from '../../terminal/editor/editor.ts';
import { type Span, span } from '../../terminal/styled.ts';
import { keepEnd } from '../../terminal/wrap.ts';
import { keyOf } from '../core/lookup.ts';
import { layoutOf, type Scene } from '../core/scene.ts';
import { agentsOn } from '../machines/known-agents.ts';
import { machineName, machinesOf, stateOf } from '../machines/machines.ts';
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
import {
  chosenAgent,
  chosenEffort,
  chosenSandbox,
  directoriesOffered,
  effortsOffered,
  FORM_DRAFT,
  type FormField,
  firstMessage,
  formFields,
  isTextField,
  reportsOf,
} from './form.ts';

type SettingField = Exclude<FormField, 'message'>;

const UNSET = 'Left to your own agent config, or else to Reeve:';

export function formBody(scene: Scene): FormBody {
  const { view } = scene;
  const { form } = view;
  const { body } = layoutOf(scene);
  const width = editorWidth(scene);
  const gap = gapOf(scene);
  const settings = formFields(scene).filter((field) => field !== 'message');
  const title = [span(form.isSubmitting ? 'Starting the session…' : 'New session', theme.strong)];
  const height = Math.max(1, body - 6 - settings.length);
  const message = editorRows(draftOf(view, FORM_DRAFT), width, height, 'What should it do?');
  const isWriting = form.field === 'message';

  const { rows, focus: atSetting } = fieldRows(
    [
      title,
      ...gap,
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
  const inMessage = { x: PROMPT_WIDTH + message.cursor.x, y: 1 + gap.length + message.cursor.y };
  const focus = isWriting ? inMessage : atSetting;

  const error = form.error ? indented(span(cleanLine(form.error), theme.bad), width) : [];
  const notes = remarks(scene).flatMap((remark) => indented(remark, width));
  const { lines, top } = aroundFocus({ fields: [...rows, ...gap], error, notes }, focus.y, body);
  return { lines, cursor: isWriting || isTextField(form.field) ? { x: focus.x, y: focus.y - top } : null };
}

function shownValue(scene: Scene, field: SettingField, width: number): Value {
  const { view } = scene;
  const { form } = view;
  if (isTextField(field)) {
    const placeholder = {
      directory: form.machine === null ? 'here' : 'home',
      model: 'default',
      name: 'from the message',
    }[field];
    const shown = editorRows(form[field], width, 1, placeholder);
    if (form.field === field || showEditor(form[field], width, 2).lines.length === 1) return shown;
    return { ...shown, lines: [[span(keepEnd(cleanLine(editorText(form[field])), width))]] };
  }
  const [chosen, remark] = choice(scene, field);
  const isFixed = field === 'sandbox' && !chosenSandbox(view)?.isFree;
  const line = [
    chosen ? span(cleanLine(chosen)) : span('default', theme.quiet),
    span(remark && `  ${cleanLine(remark)}`, theme.quiet),
    span(form.field === field && !isFixed ? `  ${choosingKeys(scene)}` : '', theme.person),
  ];
  return { lines: [line], cursor: { x: 0, y: 0 } };
}

/** The value of a field to choose from, and a remark on it. Null leaves it to the default. */
function choice(
  scene: Scene,
  field: 'machine' | 'agent' | 'effort' | 'access' | 'approvals' | 'sandbox' | 'plan' | 'worktree',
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
    case 'sandbox': {
      const sandbox = chosenSandbox(view);
      return sandbox ? [sandbox.isOn ? 'on' : 'off', sandbox.remark] : [null, ''];
    }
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
    case 'sandbox': {
      const meaning = chosenSandbox(view)?.meaning ?? '';
      // A refusal above has said it already.
      return view.form.error?.includes(meaning) ? [] : quiet(meaning);
    }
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
