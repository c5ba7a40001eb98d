/** The kinds of value in a file that a person wrote, each with its own words for a fault. */

import { z } from 'zod';
import { describeError } from '../model/problem.ts';
import { parseAmount } from './amount.ts';
import { parseDuration } from './duration.ts';
import { suggest } from './nearest.ts';

export const Text = z
  .string({
    error: ({ input }) => (input === undefined ? 'this is missing.' : 'this must be text, in quotes.'),
  })
  .regex(/\S/, 'this is empty.');

export const Texts = oneOrMore(z.array(Text, 'this must be a text, or a list of texts as in ["a", "b"].'));

export const Switch = z.boolean('this must be true or false, without quotes.');

/** A table that takes only these keys, and suggests one for any other. */
export function table<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `there is no such key. ${suggest(issue.keys[0] ?? '', Object.keys(shape))}`
        : 'this must be a table: under a [heading] in TOML, or in { } in JSON.',
  });
}

/** One of these words, in any letter case. */
export function choice<const Options extends readonly string[]>(options: Options) {
  const error = ({ input }: { input?: unknown }) =>
    `there is no such choice. ${suggest(String(input), options)}`;
  return z.string('this must be text, in quotes.').trim().toLowerCase().pipe(z.enum(options, { error }));
}

/** A single text stands for a list of one. */
export function oneOrMore<T>(list: z.ZodType<T[]>) {
  return z.preprocess((value) => (typeof value === 'string' ? [value] : value), list);
}

/** Passes a value on to `read`, and takes what that throws for the value's fault. */
export function readWith<From, To>(schema: z.ZodType<From>, read: (value: From) => To) {
  return schema.transform((value, context) => {
    try {
      return read(value);
    } catch (error) {
      context.addIssue(describeError(error));
      return z.NEVER;
    }
  });
}

function numberFrom(parse: (text: string) => number, error: string) {
  return readWith(z.union([z.string(), z.number()], error), (value) => parse(String(value)));
}

export const Duration = numberFrom(parseDuration, 'this must be a duration, as in "30m".');
export const Amount = numberFrom(parseAmount, 'this must be a number.');
