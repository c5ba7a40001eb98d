/** A grant in the making: what the supervisor proposed for a request, as the person has adjusted it. */

import type { Result } from '../../api/methods.ts';
import { parseDuration } from '../../config/duration.ts';
import { formatSpan } from '../../model/format.ts';
import type { Cover, GrantDraft } from '../../model/grant.ts';
import { hostOf } from '../../model/host.ts';
import { LIMITS } from '../../model/limits.ts';
import { describeError } from '../../model/problem.ts';
import type { Request } from '../../model/request.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import type { Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';

type TextField = 'subject' | 'for' | 'uses' | 'pins';
type ChoiceField = 'effect' | 'match' | 'scope';
export type GrantField = TextField | ChoiceField;

export interface GrantForm {
  request: Request;
  /** The directory of the session that asks. */
  dir: string;
  proposed: Cover;
  field: GrantField;
  texts: Record<TextField, Editor>;
  /** True is the second choice of each: deny, prefix, directory. */
  choices: Record<ChoiceField, boolean>;
  /** The supervisor's word on the draft that `trialKey` names: what it would have covered, or a refusal. */
  trial: { key: string; result: Result<'grant/try'> | string } | null;
  isSubmitting: boolean;
  error: string | null;
}

/** By the name that a refusal starts with. */
const REFUSED_FIELDS: Record<string, GrantField> = {
  command: 'subject',
  prefix: 'subject',
  edit: 'subject',
  for: 'for',
  uses: 'uses',
  pin: 'pins',
  session: 'scope',
  dir: 'scope',
};

export function createGrantForm(request: Request, dir: string, draft: GrantDraft): GrantForm {
  const { cover, forMs, uses, pins = [] } = draft;
  return {
    request,
    dir,
    proposed: cover,
    // Not a text, so that stray typing changes nothing.
    field: cover.type === 'command' ? 'match' : 'scope',
    texts: {
      subject: createEditor(subjectOf(cover).text),
      for: createEditor(forMs === undefined ? '' : formatSpan(forMs)),
      uses: createEditor(String(uses ?? '')),
      pins: createEditor(pins.join(', ')),
    },
    choices: { effect: false, match: false, scope: false },
    trial: null,
    isSubmitting: false,
    error: null,
  };
}

/** The part of a cover that can be edited. */
export function subjectOf(cover: Cover): { label: string; text: string } {
  switch (cover.type) {
    case 'command':
    case 'prefix':
      return { label: 'command', text: cover.command };
    case 'edit':
      return { label: 'glob', text: cover.glob };
    case 'tool':
      return { label: 'tool', text: cover.tool };
    case 'domain':
      return { label: 'host', text: cover.domain };
    case 'answer':
      return { label: 'answer', text: cover.answer };
    case 'pick':
      return { label: 'answers', text: cover.answers.join(', ') };
  }
}

export function fieldsOf({ proposed, choices }: GrantForm): GrantField[] {
  const isAnswer = proposed.type === 'answer' || proposed.type === 'pick';
  const effect: GrantField[] = isAnswer ? [] : ['effect'];
  const match: GrantField[] = proposed.type === 'command' ? ['match'] : [];
  const limits: GrantField[] = choices.effect ? [] : ['uses', 'pins'];
  return [...effect, ...match, 'subject', 'scope', 'for', ...limits];
}

export function isChoice(field: GrantField): field is ChoiceField {
  return field === 'effect' || field === 'match' || field === 'scope';
}

export function listed(text: string): string[] {
  return text.split(',').flatMap((entry) => entry.trim() || []);
}

function coverOf({ proposed, texts, choices }: GrantForm): Cover {
  const text = editorText(texts.subject);
  switch (proposed.type) {
    case 'command':
    case 'prefix':
      return choices.match ? { type: 'prefix', command: text.trim() } : { type: 'command', command: text };
    case 'edit':
      return { ...proposed, glob: text };
    case 'tool':
      return { ...proposed, tool: text };
    case 'domain':
      return { ...proposed, domain: text.trim() };
    case 'answer':
      return { ...proposed, answer: text };
    case 'pick':
      return { ...proposed, answers: listed(text) };
  }
}

/** What it covers, and where. That is all that a trial depends on. */
export function reachOf(form: GrantForm): GrantDraft {
  const { choices, dir, request } = form;
  return {
    cover: coverOf(form),
    ...(choices.effect ? { deny: true } : {}),
    ...(choices.scope ? { dir } : { session: request.session }),
  };
}

export function isBlank({ texts }: GrantForm): boolean {
  return editorText(texts.subject).trim() === '';
}

/** The whole draft, or else its fault, worded like the supervisor's refusals. */
export function grantDraftOf(form: GrantForm): GrantDraft | string {
  const { texts, choices, proposed } = form;
  if (isBlank(form)) return `${subjectOf(proposed).label}: this cannot be empty.`;
  const uses = editorText(texts.uses).trim();
  const isCount = /^\d+$/.test(uses) && Number(uses) >= 1 && Number(uses) <= LIMITS.grantUses;
  if (!choices.effect && !isCount) return `uses: give a whole number from 1 to ${LIMITS.grantUses}.`;
  const limits = choices.effect ? {} : { uses: Number(uses), pins: listed(editorText(texts.pins)) };
  try {
    return { ...reachOf(form), forMs: parseDuration(editorText(texts.for)), ...limits };
  } catch (error) {
    return `for: ${describeError(error)}`;
  }
}

export function withGrantForm(focus: FocusOn<'grant-form'>, fields: Partial<GrantForm>): Change {
  return { focus: { ...focus, form: { ...focus.form, ...fields } } };
}

/** Back to the form, on the field at fault. */
export function refused(focus: FocusOn<'grant-form'>, error: string): Change {
  const [name = ''] = error.split(':');
  const isSubject = name === subjectOf(focus.form.proposed).label;
  const field = isSubject ? 'subject' : (REFUSED_FIELDS[name] ?? focus.form.field);
  return withGrantForm({ ...focus, confirming: null }, { error, field, isSubmitting: false });
}

export function trialKey(form: GrantForm): string {
  return JSON.stringify(reachOf(form));
}

/** Null until the supervisor has answered for what the form holds now. */
export function trialOf(form: GrantForm): Result<'grant/try'> | string | null {
  return form.trial?.key === trialKey(form) ? form.trial.result : null;
}

export function tryDraft(form: GrantForm): Effect {
  const key = trialKey(form);
  const note = ({ view: { focus } }: Scene, result: Result<'grant/try'> | string) =>
    focus.type === 'grant-form' && trialKey(focus.form) === key
      ? withGrantForm(focus, { trial: { key, result } })
      : {};
  return call('grant/try', reachOf(form), {
    on: hostOf(form.request.session),
    done: note,
    failed: (scene, reason) => ({ ...note(scene, reason), notice: scene.view.notice }),
  });
}
