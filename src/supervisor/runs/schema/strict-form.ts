/**
 * The form in which a model can be held to a schema: an object at the root, every property required, optional
 * ones nullable, and no others. It keeps only the shape. The answer is checked against the caller's own schema.
 */
import type { JsonSchema } from '../../../model/run.ts';
import { isObject, listOf, placeReferredTo, schemaAt } from './json-schema.ts';

/** The one property of the object that stands around a root which is no object. */
export const WRAPPER = 'value';

/** These admit values that a closed shape would shut out. */
const OPEN_ENDED = ['patternProperties', 'prefixItems', '$dynamicRef', '$recursiveRef'];
const CONDITIONS = ['allOf', 'anyOf', 'oneOf', 'then', 'else', 'dependentSchemas', 'dependencies'];

class NoStrictForm extends Error {}

export interface StrictForm {
  schema: JsonSchema;
  isWrapped: boolean;
}

/** Undefined for a schema that has none, such as a map with keys of the model's choosing. */
export function strictForm(root: JsonSchema): StrictForm | undefined {
  const names = new Map<string, string>();
  const $defs: JsonSchema = {};

  function refer(place: string): JsonSchema {
    const name = names.get(place) ?? `d${names.size + 1}`;
    if (!names.has(place)) {
      names.set(place, name);
      $defs[name] = convert(schemaAt(root, place));
    }
    return { $ref: `#/$defs/${name}` };
  }

  function convert(schema: unknown): JsonSchema {
    if (!isObject(schema) || OPEN_ENDED.some((key) => key in schema)) throw new NoStrictForm();
    // An `$id` further down changes what the pointers below it mean.
    if (schema !== root && '$id' in schema) throw new NoStrictForm();
    const shape = shapeOf(schema);
    const { description } = schema;
    return description === undefined || '$ref' in shape ? shape : { ...shape, description };
  }

  function shapeOf(schema: JsonSchema): JsonSchema {
    const values = 'const' in schema ? [schema.const] : listOf(schema.enum);
    if (values.length > 0) return either(enumsOf(values));
    if ('$ref' in schema) {
      const place = placeReferredTo(schema);
      if (place === undefined || 'properties' in schema) throw new NoStrictForm();
      return refer(place);
    }
    if (!('properties' in schema || 'items' in schema)) {
      const branches = listOf(schema.anyOf ?? schema.oneOf);
      if (branches.length > 0) return either(branches.map(convert));
      if (listOf(schema.allOf).length === 1) return convert(listOf(schema.allOf)[0]);
    }
    const implied = 'properties' in schema ? 'object' : 'items' in schema ? 'array' : [];
    return either([schema.type ?? implied].flat().map((type) => typed(schema, type)));
  }

  function typed(schema: JsonSchema, type: unknown): JsonSchema {
    if (type === 'array') return { type, items: convert(schema.items) };
    if (type !== 'object') return { type };
    const { properties = {}, additionalProperties: others } = schema;
    const required = listOf(schema.required);
    const entries = Object.entries(isObject(properties) ? properties : {});
    const hasUnlisted =
      isObject(others) ||
      (entries.length === 0 && others !== false) ||
      required.some((name) => !entries.some(([key]) => key === name)) ||
      CONDITIONS.some((key) => /"(properties|\$ref)":/.test(JSON.stringify(schema[key] ?? null)));
    if (hasUnlisted) throw new NoStrictForm();
    return closed(
      entries.map(([key, value]) => [key, required.includes(key) ? convert(value) : orNull(convert(value))]),
    );
  }

  try {
    const converted = convert(root);
    const referred = schemaAt({ $defs }, placeReferredTo(converted) ?? '');
    const shape = isObject(referred) && referred.type === 'object' ? referred : converted;
    const isWrapped = shape.type !== 'object';
    const top = isWrapped ? closed([[WRAPPER, shape]]) : shape;
    return { schema: names.size > 0 ? { ...top, $defs } : top, isWrapped };
  } catch (error) {
    if (error instanceof NoStrictForm) return undefined;
    throw error;
  }
}

function closed(entries: [string, JsonSchema][]): JsonSchema {
  const required = entries.map(([key]) => key);
  return { type: 'object', properties: Object.fromEntries(entries), required, additionalProperties: false };
}

function either(shapes: JsonSchema[]): JsonSchema {
  const [first] = shapes;
  if (!first) throw new NoStrictForm();
  return shapes.length === 1 ? first : { anyOf: shapes };
}

function orNull(shape: JsonSchema): JsonSchema {
  const shapes = 'anyOf' in shape ? listOf(shape.anyOf) : [shape];
  if (shapes.some((each) => isObject(each) && each.type === 'null')) return shape;
  return 'anyOf' in shape
    ? { ...shape, anyOf: [...shapes, { type: 'null' }] }
    : { anyOf: [shape, { type: 'null' }] };
}

/** Every part of a strict schema names one type. */
function enumsOf(values: unknown[]): JsonSchema[] {
  const typeOf = (value: unknown) => (value === null ? 'null' : typeof value);
  return [...new Set(values.map(typeOf))].map((type) => {
    if (type === 'object') throw new NoStrictForm();
    return type === 'null' ? { type } : { type, enum: values.filter((value) => typeOf(value) === type) };
  });
}
