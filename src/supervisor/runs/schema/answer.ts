/** Reads an answer back against the caller's schema. Import it only when there is one: Ajv is slow to load. */
import { runInNewContext } from 'node:vm';
import { describeError } from '../../../model/problem.ts';
import type { JsonSchema } from '../../../model/run.ts';
import { compile, describeFault, KEY } from './compile.ts';
import { below, isObject, listOf, placeReferredTo, schemaAt } from './json-schema.ts';
import { strictForm, WRAPPER } from './strict-form.ts';

export type ParsedAnswer = { json: string } | { fault: string };
type AnswerReader = (answer: string | null) => ParsedAnswer;

const CHECK_MS = 3000;
const LISTED_FAULTS = 10;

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

  function read(value: unknown): ParsedAnswer {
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
