/**
 * What a supervisor can be asked. It follows from the table of methods, so nobody has to declare what is new. A
 * supervisor drops a field that it does not know, so a client must ask before it relies on one.
 */
import { z } from 'zod';
import { partsOf } from './schema-parts.ts';

/**
 * By method, the terms of its params with spaces between: each field's path, and each choice, as in
 * `settings.access.full`. Version 0.1.0 cannot tell its own, which is kept in first-vocabulary.json.
 */
export const Vocabulary = z.record(z.string(), z.string());
export type Vocabulary = z.infer<typeof Vocabulary>;

const IGNORABLE = new WeakSet<z.core.$ZodType>();

/** An optional param that an older supervisor may drop without harm. */
export function ignorable<T extends z.ZodType>(schema: T): z.ZodOptional<T> {
  const optional = schema.optional();
  IGNORABLE.add(optional);
  return optional;
}

export function vocabularyOf(methods: Record<string, { params: z.ZodType }>): Vocabulary {
  return Object.fromEntries(
    Object.entries(methods).map(([method, { params }]) => [method, termsOf(params).join(' ')]),
  );
}

/** The first term that these params use and that is not among the known ones. */
export function unknownTerm(schema: z.ZodType, params: unknown, terms: string): string | undefined {
  const known = terms.split(' ');
  return termsOf(schema).find((term) => !known.includes(term) && uses(params, term.split('.')));
}

function termsOf(schema: z.core.$ZodType): string[] {
  if (schema instanceof z.ZodObject) {
    return Object.entries<z.core.$ZodType>(schema.shape)
      .filter(([, field]) => !IGNORABLE.has(field))
      .flatMap(([key, field]) => [key, ...termsOf(field).map((term) => `${key}.${term}`)]);
  }
  if (schema instanceof z.ZodArray) return termsOf(schema.element);
  if (schema instanceof z.ZodEnum) return schema.options.map(String);
  if (schema instanceof z.ZodLiteral) return [...schema.values].map(String);
  return [...new Set(partsOf(schema).flatMap(termsOf))];
}

function uses(value: unknown, path: string[]): boolean {
  const [key, ...rest] = path;
  if (key === undefined) return value !== undefined;
  if (Array.isArray(value)) return value.some((entry) => uses(entry, path));
  if (typeof value === 'object' && value !== null) return uses(Reflect.get(value, key), rest);
  return String(value) === key;
}
