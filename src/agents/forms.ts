/** An MCP server's form, as questions and back. */
import { z } from 'zod';
import type { Question } from '../model/request.ts';

const Titled = z.array(z.object({ const: z.string(), title: z.string() }));
const Choices = z.object({
  enum: z.array(z.string()).optional(),
  enumNames: z.array(z.string()).optional(),
  oneOf: Titled.optional(),
  anyOf: Titled.optional(),
});
const Field = Choices.extend({
  type: z.enum(['string', 'number', 'integer', 'boolean', 'array']),
  title: z.string().nullish(),
  description: z.string().nullish(),
  items: Choices.optional(),
});
type Field = z.infer<typeof Field>;

export const Form = z.object({
  properties: z.record(z.string(), Field),
  required: z.array(z.string()).nullish(),
});
export type Form = z.infer<typeof Form>;

export function formQuestions({ properties, required }: Form): Question[] {
  return Object.entries(properties).map(([id, field]) => {
    const options = [...choicesOf(field).keys()].map((label) => ({ label, description: '' }));
    return {
      id,
      text: [field.title ?? id, field.description].filter(Boolean).join(': '),
      options,
      typed: options.length > 0 ? 'nothing' : typedAs(field),
      multiple: field.type === 'array',
      optional: !required?.includes(id),
      secret: false,
    };
  });
}

export function formContent({ properties }: Form, answers: string[][]): Record<string, unknown> {
  const entries = Object.entries(properties).flatMap(([id, field], index) => {
    const parse = typedAs(field) === 'text' ? String : Number;
    const values = (answers[index] ?? []).map((text) => choicesOf(field).get(text) ?? parse(text));
    return values.length === 0 ? [] : [[id, field.type === 'array' ? values : values[0]]];
  });
  return Object.fromEntries(entries);
}

function typedAs({ type }: Field): Question['typed'] {
  return type === 'number' || type === 'integer' ? type : 'text';
}

/** From the label that a person picks to the value that the server gets. */
function choicesOf(field: Field): Map<string, string | boolean> {
  if (field.type === 'boolean') return new Map(Object.entries({ yes: true, no: false }));
  const { oneOf, anyOf, enum: values = [], enumNames } = field.items ?? field;
  const titled =
    oneOf ?? anyOf ?? values.map((value, index) => ({ const: value, title: enumNames?.[index] ?? value }));
  return new Map(titled.map((choice) => [choice.title, choice.const]));
}
