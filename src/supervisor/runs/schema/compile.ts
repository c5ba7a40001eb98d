/** Makes a validator of the caller's schema, or says what is wrong with it. Ajv is slow to load. */
import { Ajv, type ErrorObject, MissingRefError, type Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { z } from 'zod';
import { describeError, Problem } from '../../../model/problem.ts';
import type { JsonSchema } from '../../../model/run.ts';

/** What the validator knows the schema by. */
export const KEY = 'reeve:answer';

const DRAFTS = { 'draft-07': Ajv, '2019-09': Ajv2019, '2020-12': Ajv2020 };
const FORMATS = {
  'date-time': z.iso.datetime({ offset: true }),
  date: z.iso.date(),
  email: z.email({ pattern: z.regexes.html5Email }),
  uri: z.url(),
  uuid: z.guid(),
  ipv4: z.ipv4(),
  ipv6: z.ipv6(),
};

/** `keys` lead to its place in the schema. */
export class SchemaFault extends Problem {
  constructor(
    message: string,
    readonly keys: string[] = [],
  ) {
    super('usage', message);
  }
}

/** Throws as `compile` does. A keyword that no draft has is allowed, and means nothing. */
export function keywordsOf(schema: JsonSchema): { unknown: string[]; known: string[] } {
  const warnings: string[] = [];
  const logger = { log() {}, error() {}, warn: (text: unknown) => warnings.push(String(text)) };
  const { RULES } = compile(schema, { strictSchema: 'log', validateFormats: false, logger });
  const unknown = warnings.flatMap((text) => /unknown keyword: "(.*)"/s.exec(text)?.[1] ?? []);
  return { unknown: [...new Set(unknown)], known: Object.keys(RULES.keywords) };
}

export function compile({ $schema, $async, ...schema }: JsonSchema, options: Options = {}): Ajv {
  const formats = Object.fromEntries(
    Object.entries(FORMATS).map(([name, format]) => [name, (text: string) => format.safeParse(text).success]),
  );
  const Draft = draftOf($schema, schema);
  const ajv = new Draft({
    strict: false,
    strictNumbers: true,
    allErrors: true,
    ownProperties: true,
    logger: false,
    formats,
    ...options,
  });
  if (!ajv.validateSchema(schema)) {
    const [fault] = ajv.errors ?? [];
    throw new SchemaFault(
      `${fault ? describeFault(fault) : 'it is not valid'}.`,
      fault?.instancePath.split('/').slice(1),
    );
  }
  try {
    ajv.addSchema(schema, KEY).getSchema(KEY);
  } catch (error) {
    if (error instanceof RangeError)
      throw new Problem('usage', 'Its references go round in a circle, or lead too deep. Flatten it.');
    if (!(error instanceof MissingRefError)) throw new Problem('usage', `${describeError(error)}.`);
    const missing = error.missingRef.replace(KEY, '');
    throw new Problem('usage', `$ref: ${missing} is not in this file. Define it under $defs.`);
  }
  return ajv;
}

function draftOf(named: unknown, schema: JsonSchema) {
  // Without a name it is the latest, unless it has the tuples of draft 7.
  if (named === undefined) return JSON.stringify(schema).includes('"items":[') ? Ajv : Ajv2020;
  const [, draft] = Object.entries(DRAFTS).find(([name]) => String(named).includes(name)) ?? [];
  if (draft) return draft;
  throw new Problem(
    'usage',
    '$schema: Reeve reads drafts 7, 2019-09 and 2020-12. Name one, or leave it out.',
  );
}

export function describeFault({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.allowedValues?.map(String).join(', ');
  return `${instancePath || 'the root'} ${message}${detail === undefined ? '' : ` (${detail})`}`;
}
