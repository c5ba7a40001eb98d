/** Version 2's permissions and forms: finding those that wait, showing a form, and answering both. */
import { z } from 'zod';
import type { Decision } from '../../../model/decision.ts';
import type { Question, RequestContent } from '../../../model/request.ts';
import { extrasOf, openQuestion, unknownRequest } from '../../requests.ts';
import { unlessNotFound } from '../api.ts';
import type { Asked, ToolPart } from '../protocol.ts';
import type { Pending, RequestChannel } from '../request-list.ts';
import type { CallRef } from '../requests.ts';
import type { Api } from './api.ts';

const Field = z.object({
  key: z.string(),
  type: z.enum(['string', 'multiselect', 'number', 'integer', 'boolean']),
  title: z.string().optional(),
  description: z.string().optional(),
  required: z.boolean().optional(),
  options: z
    .array(z.object({ value: z.string(), label: z.string(), description: z.string().default('') }))
    .default([]),
  custom: z.boolean().optional(),
});
type Field = z.infer<typeof Field>;

const Form = z.object({
  title: z.string(),
  metadata: z.object({ kind: z.string().optional() }).default({}),
  fields: z.array(Field.loose()).min(1),
});

const YES_OR_NO = ['yes', 'no'].map((label) => ({ label, description: '' }));

export class Requests implements RequestChannel {
  constructor(
    private readonly api: Api,
    private readonly findCall: (sessionID: string, callID: string) => ToolPart | undefined,
  ) {}

  async storedCall(sessionID: string, { callID }: CallRef): Promise<ToolPart | undefined> {
    return this.findCall(sessionID, callID);
  }

  questionContent(asked: Asked): RequestContent {
    const { data: form } = Form.safeParse(asked);
    if (!form) return unknownRequest('form.created', asked);
    const isModels = form.metadata.kind === 'question';
    return {
      kind: 'question',
      questions: form.fields.map((field) => questionOf(field, isModels)),
      reason: isModels ? null : form.title,
      extras: form.fields.flatMap((field) => extrasOf(field, Field)),
    };
  }

  async reply(pending: Pending, decision: Decision): Promise<void> {
    await this.send(pending, decision).catch(unlessNotFound);
  }

  private send({ channel, asked }: Pending, decision: Decision): Promise<unknown> {
    const path = `/session/${asked.sessionID}/${channel === 'permission' ? 'permission' : 'form'}/${asked.id}`;
    // Without words, a refusal would end the turn as if it had been interrupted.
    const reason = decision.type === 'deny' && decision.reason?.trim();
    const message = reason ? `This was declined: ${reason}` : 'The user declined.';
    if (channel === 'permission') {
      const body = decision.type === 'approve' ? { decision: 'once' } : { decision: 'reject', message };
      return this.api.call('POST', `${path}/reply`, body);
    }
    if (decision.type !== 'answer')
      return this.api.call('DELETE', `${path}?message=${encodeURIComponent(message)}`);
    const given = Form.parse(asked).fields.flatMap((field, index) => {
      const values = (decision.answers[index] ?? []).map((text) => readAnswer(field, text));
      return values.length === 0 ? [] : [[field.key, field.type === 'multiselect' ? values : values[0]]];
    });
    return this.api.call('POST', `${path}/reply`, { answer: Object.fromEntries(given) });
  }
}

function questionOf(field: Field, isModels: boolean): Question {
  const { key, type, title, description, custom, required } = field;
  const options =
    type === 'boolean' ? YES_OR_NO : field.options.map(({ label, description }) => ({ label, description }));
  const text = (isModels && description) || [title ?? key, description].filter(Boolean).join(': ');
  const typed = type === 'number' || type === 'integer' ? type : 'text';
  return {
    ...openQuestion(key, text, options),
    typed: options.length > 0 && !custom ? 'nothing' : typed,
    multiple: type === 'multiselect',
    optional: !isModels && !required,
  };
}

function readAnswer({ type, options }: Field, text: string): string | number | boolean {
  if (type === 'boolean') return text === 'yes';
  if (type === 'number' || type === 'integer') return Number(text);
  return options.find(({ label }) => label === text)?.value ?? text;
}
