/** Reads an answer back against the caller's schema. Import it only when there is one: Ajv is slow to load. */
import { runInNewContext } from 'node:vm';
import { Ajv, type ErrorObject, MissingRefError } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { z } from 'zod';
import { describeError, Problem } from '../model/problem.ts';
import type { JsonSchema } from '../model/run.ts';
import { below, isObject, listOf, placeReferredTo, schemaAt } from './json-schema.ts';
import { strictForm, WRAPPER } from './strict-form.ts';

type Reading = { json: string } | { fault: string };
export type AnswerReader = (answer: string | null) => Reading;

const KEY = 'reeve:answer';
const CHECK_MS = 3000;
const LISTED_FAULTS = 10;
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

/** Refuses an invalid schema, with the field and the reason. */
export function answerReader(schema: JsonSchema): AnswerReader {
  const ajv = compile(schema);
  const isWrapped = strictForm(schema)?.isWrapped;
  const fits = (place: string, value: unknown) => ajv.validate(`${KEY}#${place}`, value);

  /** Drops the nulls that stand for a property left out. One that the schema allows stays. */
  function restore(place: string, value: unknown): unknown {
    const here = schemaAt(schema, place);
    if (!isObject(here) || typeof value !== 'object' || value === null || fits(place, value)) return value;
    const placesOf = (key: string) => listOf(here[key]).map((_, index) => below(place, key, index));
    let restored = restoreParts(place, here, value);
    for (const also of [placeReferredTo(here) ?? [], placesOf('allOf')].flat())
      restored = restore(also, restored);
    for (const branch of [...placesOf('anyOf'), ...placesOf('oneOf')]) {
      const candidate = restore(branch, restored);
      if (fits(branch, candidate)) return candidate;
    }
    return restored;
  }

  function restoreParts(place: string, here: JsonSchema, value: object): unknown {
    if (Array.isArray(value)) return value.map((item) => restore(below(place, 'items'), item));
    const entries = Object.entries(value).flatMap(([key, part]) => {
      if (!isObject(here.properties) || !Object.hasOwn(here.properties, key))
        return [[key, restore(below(place, 'additionalProperties'), part)]];
      const property = below(place, 'properties', key);
      const isLeftOut = part === null && !listOf(here.required).includes(key) && !fits(property, null);
      return isLeftOut ? [] : [[key, restore(property, part)]];
    });
    return Object.fromEntries(entries);
  }

  function read(value: unknown): Reading {
    // Only an agent that is held to the strict form wraps its answer.
    const mayBeWrapped = isWrapped && isObject(value) && Object.keys(value).join() === WRAPPER;
    const faults: string[] = [];
    for (const candidate of mayBeWrapped ? [value[WRAPPER], value] : [value]) {
      const restored = restore('', candidate);
      if (ajv.validate(KEY, restored)) return { json: JSON.stringify(restored) };
      faults.push((ajv.errors ?? []).slice(0, LISTED_FAULTS).map(describeFault).join('; '));
    }
    return { fault: faults[0] ?? '' };
  }

  return (answer) => {
    if (!answer?.trim()) return { fault: 'there was no final answer' };
    const [, fenced] = /^```\w*\r?\n(.*)\n```$/s.exec(answer.trim()) ?? [];
    try {
      const value: unknown = JSON.parse(fenced ?? answer);
      // A `pattern` can take for ever, and the supervisor has other sessions.
      return runInNewContext('work()', { work: () => read(value) }, { timeout: CHECK_MS });
    } catch (error) {
      const what = error instanceof SyntaxError ? 'it is not JSON' : 'it could not be checked';
      return { fault: `${what} (${describeError(error)})` };
    }
  };
}

function compile({ $schema, $async, ...schema }: JsonSchema): Ajv {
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
  });
  if (!ajv.validateSchema(schema)) {
    const [fault] = ajv.errors ?? [];
    throw new Problem('usage', `${fault ? describeFault(fault) : 'it is not valid'}.`);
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

function describeFault({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.allowedValues?.map(String).join(', ');
  return `${instancePath || 'the root'} ${message}${detail === undefined ? '' : ` (${detail})`}`;
}
