/** What the tables of methods are written with. */
import { z } from 'zod';
import { Id } from '../model/marks.ts';

export const Nothing: z.ZodType<object> = z.object({});
export const Created = z.object({ id: Id });
export const OfSession = z.object({ session: Id });

export function reads<P extends z.ZodType, R extends z.ZodType>(params: P, result: R) {
  return { params, result, changes: false };
}

/** A call that changes something takes effect once for each call id, and is refused to agents. */
export function changes<P extends z.ZodType, R extends z.ZodType>(params: P, result: R) {
  return { params, result, changes: true };
}
