/** Reads what a supervisor of another build sends, which may hold kinds and choices that this build has not met. */
import { z } from 'zod';
import { Item } from '../model/item.ts';
import { Request } from '../model/request.ts';

const USE_NEWER = 'Use the newer Reeve for it.';

/** These are shown whole or not at all, so nobody approves a request of which a part was left out. */
const STAND_INS = new Map<z.core.$ZodType, (given: object) => object>([
  [
    Request,
    (given) => ({
      ...given,
      kind: 'unknown',
      method: `a request of a newer supervisor. ${USE_NEWER}`,
      raw: JSON.stringify(given),
      whyAsked: undefined,
    }),
  ],
  [
    Item,
    (given) => ({
      ...given,
      kind: 'notice',
      level: 'warning',
      status: 'done',
      text: `This Reeve cannot show what a newer supervisor has here. ${USE_NEWER}`,
    }),
  ],
]);

/** Leaves out the least that makes the value fit: an optional field, or an entry of a list. It may still not fit. */
export function knownPart(schema: z.core.$ZodType, value: unknown): unknown {
  if (fits(schema, value)) return value;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) {
    const part = knownPart(schema.unwrap(), value);
    if (fits(schema, part)) return part;
    return schema instanceof z.ZodOptional ? undefined : null;
  }
  if (typeof value !== 'object' || value === null) return value;
  const standIn = STAND_INS.get(schema);
  if (standIn) return standIn(value);
  if (schema instanceof z.ZodUnion)
    return schema.options.map((option) => knownPart(option, value)).find((part) => fits(schema, part));
  if (schema instanceof z.ZodIntersection)
    return knownPart(schema.def.right, knownPart(schema.def.left, value));
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    const { element } = schema;
    return value.map((entry) => knownPart(element, entry)).filter((entry) => fits(element, entry));
  }
  return schema instanceof z.ZodObject ? knownFields(schema.shape, value) : value;
}

function knownFields(shape: z.core.$ZodShape, value: object): object {
  const fields = Object.entries(value).map(([key, field]) => {
    const schema = Object.hasOwn(shape, key) && shape[key];
    return [key, schema ? knownPart(schema, field) : field];
  });
  return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
}

function fits(schema: z.core.$ZodType, value: unknown): boolean {
  return z.safeParse(schema, value).success;
}
