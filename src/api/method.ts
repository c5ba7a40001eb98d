/** What the tables of methods are written with. */
import { z } from 'zod';
import { Id } from '../model/marks.ts';
import type { Callers } from './identity.ts';

export const Nothing: z.ZodType<object> = z.object({});
export const Created = z.object({ id: Id });
export const OfSession = z.object({ session: Id });

/** What a call does with its caller's variables, as far as a session is concerned. */
export type EnvironmentUse =
  | 'none'
  /** A session gets back those that it lost with a supervisor, where the caller has the very same values. */
  | 'restores'
  /** A new session takes them all. An existing one adds them to its own, if they come from a shell in its project. */
  | 'gives';

export interface MethodDefinition<P, R> {
  params: P;
  result: R;
  changes: boolean;
  callers: Callers;
  environment: EnvironmentUse;
}

export function reads<P, R>(params: P, result: R): MethodDefinition<P, R> {
  return { params, result, changes: false, callers: 'anyone', environment: 'none' };
}

/** A call that changes something takes effect once for each call id, and is refused to agents. */
export function changes<P, R>(params: P, result: R): MethodDefinition<P, R> {
  return { params, result, changes: true, callers: 'person', environment: 'none' };
}

/** A change that sets a session going on the work that it has. */
export function continuesWork<P, R>(params: P, result: R): MethodDefinition<P, R> {
  return { ...changes(params, result), environment: 'restores' };
}

/** A change that brings new work. No other call can give a session a variable that it never had. */
export function startsWork<P, R>(params: P, result: R): MethodDefinition<P, R> {
  return { ...changes(params, result), environment: 'gives' };
}
