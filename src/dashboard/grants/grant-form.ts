/** A grant in the making: what the supervisor proposed for a request, as the person has adjusted it. */

import { isAbsolute, join } from 'node:path';
import type { Result } from '../../api/methods.ts';
import { parseDuration } from '../../config/duration.ts';
import { formatSpan } from '../../model/format.ts';
import type { Cover, GrantDraft } from '../../model/grant.ts';
import { hostOf } from '../../model/host.ts';
import { LIMITS } from '../../model/limits.ts';
import { describeError } from '../../model/problem.ts';
import type { Request } from '../../model/request.ts';
import type { Session } from '../../model/session.ts';
import { below, isInside } from '../../system/real-path.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type Change, call, type Effect } from '../core/change.ts';
import type { Scene } from '../core/scene.ts';
import type { FocusOn } from '../core/view.ts';

/** The first of each is the narrowest. */
export const CHOICES = {
  effect: ['allow', 'deny'],
  match: ['exact', 'prefix'],
  scope: ['session', 'directory', 'repository', 'always in repository'],
} as const;

type TextField = 'subject' | 'for' | 'uses' | 'pins';
type ChoiceField = keyof typeof CHOICES;
export type GrantField = TextField | ChoiceField;

export interface GrantForm {
  request: Request;
  /** The directory of the session that asks. */
  dir: string;
  /** Its path from the root of its working tree, where a repository's globs and pins start. */
  folder: string;
  proposed: Cover;
  field: GrantField;
  texts: Record<TextField, Editor>;
  choices: { [Field in ChoiceField]: (typeof CHOICES)[Field][number] };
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
  repo: 'scope',
  domain: 'subject',
};

export function createGrantForm(request: Request, { cwd: dir, work }: Session, draft: GrantDraft): GrantForm {
  const { cover, forMs, uses, pins = [] } = draft;
  return {
    request,
    dir,
    folder: work && isInside(dir, work.root) ? below(dir, work.root) : '',
    proposed: cover,
    // Not a text, so that stray typing changes nothing.
    field: cover.type === 'command' ? 'match' : 'scope',
    texts: {
      subject: createEditor(subjectOf(cover).text),
      for: createEditor(forMs === undefined ? '' : formatSpan(forMs)),
      uses: createEditor(String(uses ?? '')),
      pins: createEditor(pins.join(', ')),
    },
    choices: { effect: 'allow', match: 'exact', scope: draft.repo ? 'repository' : 'session' },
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
  const limits: GrantField[] = choices.effect === 'deny' ? ['for'] : ['for', 'uses', 'pins'];
  const kept = limits.filter((field) => !isStanding(choices) || field === 'pins');
  return [...effect, ...match, 'subject', 'scope', ...kept];
}

function isStanding({ scope }: GrantForm['choices']): boolean {
  return scope === 'always in repository';
}

export function isChoice(field: GrantField): field is ChoiceField {
  return Object.hasOwn(CHOICES, field);
}

export function listed(text: string): string[] {
  return text.split(',').flatMap((entry) => entry.trim() || []);
}

/** The form's paths start at the session's directory. A denial's glob holds at any depth as it is. */
function inScope({ choices, folder }: GrantForm, path: string): string {
  const isMoved =
    choices.scope.endsWith('repository') && choices.effect === 'allow' && folder && !isAbsolute(path);
  return isMoved ? join(folder, path) : path;
}

function coverOf(form: GrantForm): Cover {
  const { proposed, texts, choices } = form;
  const text = editorText(texts.subject);
  switch (proposed.type) {
    case 'command':
    case 'prefix':
      return choices.match === 'prefix'
        ? { type: 'prefix', command: text.trim() }
        : { type: 'command', command: text };
    case 'edit':
      return { ...proposed, glob: inScope(form, text) };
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
  const scope = {
    session: { session: request.session },
    directory: { dir },
    repository: { repo: dir },
    'always in repository': { repo: dir, always: true },
  }[choices.scope];
  return { cover: coverOf(form), ...(choices.effect === 'deny' && { deny: true }), ...scope };
}

export function isBlank({ texts }: GrantForm): boolean {
  return editorText(texts.subject).trim() === '';
}

/** The whole draft, or else its fault, worded like the supervisor's refusals. */
export function grantDraftOf(form: GrantForm): GrantDraft | string {
  const { texts, choices, proposed } = form;
  if (isBlank(form)) return `${subjectOf(proposed).label}: this cannot be empty.`;
  const isDenial = choices.effect === 'deny';
  const pins = isDenial ? {} : { pins: listed(editorText(texts.pins)).map((pin) => inScope(form, pin)) };
  if (isStanding(choices)) return { ...reachOf(form), ...pins };
  const uses = editorText(texts.uses).trim();
  const isCount = /^\d+$/.test(uses) && Number(uses) >= 1 && Number(uses) <= LIMITS.grantUses;
  if (!isDenial && !isCount) return `uses: give a whole number from 1 to ${LIMITS.grantUses}.`;
  const limits = isDenial ? {} : { uses: Number(uses), ...pins };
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
