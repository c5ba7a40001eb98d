/** From the form to a draft, and from a refusal back to the field at fault. */

import { parseAmount } from '../../config/amount.ts';
import { parseDuration } from '../../config/duration.ts';
import type { GoalDraft } from '../../model/goal.ts';
import type { Cover } from '../../model/grant.ts';
import { describeError } from '../../model/problem.ts';
import { editorText } from '../../terminal/editor/editor.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { listed } from '../grants/grant-form.ts';
import { draftOf } from '../writing/drafts.ts';
import {
  entriesOf,
  type FieldName,
  type GoalField,
  type GoalForm,
  goalFormOf,
  objectiveDraft,
} from './goal-form.ts';

export const DEFAULT_USES = 20;
/** As in `git add ...`. The space tells it from `go test ./...`. */
const PREFIX_MARK = /\s+(\.\.\.|…)$/;

/** By the name that a refusal starts with. */
const REFUSED_FIELDS = new Map<string, FieldName>([
  ['objective', 'objective'],
  ['check', 'check'],
  ['statement', 'statement'],
  ['budget-usd', 'money'],
  ['budget-tokens', 'tokens'],
  ['for', 'time'],
  ['budget-turns', 'turns'],
  ['budget-failures', 'failures'],
  ['check-timeout', 'per check'],
  ['pin', 'pins'],
  ['reviewer', 'reviewer'],
  ['uses', 'uses'],
]);

function grantEntries(form: GoalForm) {
  return (['may run', 'may edit', 'may use'] as const).flatMap((name) => entriesOf(form, name));
}

function coverOf(name: FieldName, text: string): Cover {
  if (name === 'may edit') return { type: 'edit', glob: text };
  if (name === 'may use') return { type: 'tool', tool: text };
  return { type: PREFIX_MARK.test(text) ? 'prefix' : 'command', command: text.replace(PREFIX_MARK, '') };
}

export function pinsOf(form: GoalForm): string[] {
  return listed(entriesOf(form, 'pins')[0]?.text ?? '');
}

/** The whole draft, or else its first fault, worded like the supervisor's refusals. */
export function goalDraftOf(scene: Scene, session: string): GoalDraft | string {
  const form = goalFormOf(scene.view, session);
  const faults: string[] = [];
  const read = (refusedAs: string, parse: (text: string) => number) => {
    const name = REFUSED_FIELDS.get(refusedAs);
    const [entry] = name ? entriesOf(form, name) : [];
    try {
      return entry && parse(entry.text);
    } catch (error) {
      faults.push(`${refusedAs}: ${describeError(error)}`);
      return undefined;
    }
  };
  const pins = pinsOf(form);
  const uses = read('uses', parseAmount) ?? DEFAULT_USES;
  const draft: GoalDraft = {
    objective: editorText(draftOf(scene.view, objectiveDraft(session))),
    criteria: (['check', 'statement'] as const).flatMap((type) =>
      entriesOf(form, type).map(({ text }) => ({ type, text })),
    ),
    budget: {
      usd: read('budget-usd', parseAmount),
      tokens: read('budget-tokens', parseAmount),
      ms: read('for', parseDuration),
      turns: read('budget-turns', parseAmount),
      failures: read('budget-failures', parseAmount),
    },
    checkLimitMs: read('check-timeout', parseDuration),
    unsandboxed: form.choices.sandbox,
    pins,
    reviewer: entriesOf(form, 'reviewer')[0]?.text,
    reviewerNetwork: form.choices.network,
    grants: grantEntries(form).map(({ name, text }) => ({
      cover: coverOf(name, text),
      uses,
      ...(name === 'may run' ? { pins } : {}),
    })),
    follows: recordOf(scene, session)?.session.goal?.id,
  };
  return faults[0] ?? draft;
}

/** One that names no field stays where the person is. */
export function faultOf(form: GoalForm, refusal: string): { field: GoalField; text: string } {
  const [, named = '', text = ''] = /^([^:]+): (.*)$/s.exec(refusal) ?? [];
  const grant = /^grant \d+$/.test(named) && grantEntries(form)[Number(named.slice('grant '.length)) - 1];
  if (grant) {
    const isAboutAll = /^(uses|pin): /.test(text);
    return isAboutAll ? faultOf(form, text) : { field: grant, text };
  }
  const name = REFUSED_FIELDS.get(named);
  if (!name) return { field: form.field, text: refusal };
  // A refused check is quoted, whole or by its program.
  const entries = entriesOf(form, name);
  const isQuoted = (part: string) => text.includes(`\`${part}\``);
  const entry =
    entries.find((each) => isQuoted(each.text)) ??
    entries.find((each) => each.text.split(/\s+/).some(isQuoted)) ??
    entries[0];
  return { field: { name, row: entry?.row ?? 0 }, text };
}
