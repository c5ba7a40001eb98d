/** Finds the marked fields of a value by its schema, so that no method needs code of its own to cross machines. */

import { z } from 'zod';
import { partsOf } from '../api/schema-parts.ts';
import { Id, Name, Time } from '../model/marks.ts';

export interface Mapping {
  id(id: string): string;
  name(name: string): string;
  time(time: number): number;
}

/** Where a schema has marks. The branches of a union share one. */
interface Plan {
  mark?: keyof Mapping;
  fields: Map<string, Plan>;
  element?: Plan;
}

const MARKS = new Map<unknown, keyof Mapping>([
  [Id, 'id'],
  [Name, 'name'],
  [Time, 'time'],
]);
const plans = new WeakMap<z.core.$ZodType, Plan>();

/** The value need not fit the schema: what does not is left for the schema to refuse. */
export function mapMarked(schema: z.core.$ZodType, value: unknown, mapping: Mapping): unknown {
  const plan = plans.get(schema) ?? extend({ fields: new Map() }, schema);
  plans.set(schema, plan);
  return applyPlan(plan, value, mapping);
}

export function idsIn(schema: z.core.$ZodType, value: unknown): string[] {
  const ids: string[] = [];
  const same = <T>(given: T) => given;
  function note(id: string): string {
    ids.push(id);
    return id;
  }
  mapMarked(schema, value, { id: note, name: same, time: same });
  return ids;
}

function extend(plan: Plan, schema: z.core.$ZodType): Plan {
  plan.mark ??= MARKS.get(schema);
  if (schema instanceof z.ZodObject) {
    for (const [key, field] of Object.entries<z.core.$ZodType>(schema.shape)) {
      const inner = extend(plan.fields.get(key) ?? { fields: new Map() }, field);
      if (hasMarks(inner)) plan.fields.set(key, inner);
    }
  } else if (schema instanceof z.ZodArray) {
    const inner = extend(plan.element ?? { fields: new Map() }, schema.element);
    if (hasMarks(inner)) plan.element = inner;
  } else {
    for (const part of partsOf(schema)) extend(plan, part);
  }
  return plan;
}

function hasMarks({ mark, fields, element }: Plan): boolean {
  return mark !== undefined || fields.size > 0 || element !== undefined;
}

function applyPlan({ mark, fields, element }: Plan, value: unknown, mapping: Mapping): unknown {
  if (typeof value === 'number') return mark === 'time' ? mapping.time(value) : value;
  if (typeof value === 'string') return mark === 'id' || mark === 'name' ? mapping[mark](value) : value;
  if (Array.isArray(value)) return element ? value.map((entry) => applyPlan(element, entry, mapping)) : value;
  if (typeof value !== 'object' || value === null || fields.size === 0) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => {
      const inner = fields.get(key);
      return [key, inner ? applyPlan(inner, field, mapping) : field];
    }),
  );
}
