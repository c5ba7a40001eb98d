/** The requests, and the parts of them, that every adapter builds in the same way. */
import type { z } from 'zod';
import type { Question, RequestContent } from '../model/request.ts';
import type { RaisedRequest } from './contract.ts';
import { toJson } from './to-json.ts';

/** It is shown raw, and can only be denied. */
export function unknownRequest(method: string, raw: unknown): RequestContent {
  return { kind: 'unknown', method, raw: toJson(raw), reason: null, extras: [] };
}

/** For an agent that ends its turn with a plan, and waits for nothing. */
export function proposedPlan(key: string, plan: string): RaisedRequest {
  return { key, content: { kind: 'plan', plan, reason: null, extras: [] }, subagent: null, blocking: false };
}

export function openQuestion(id: string, text: string, options: Question['options']): Question {
  return { id, text, options, typed: 'text', multiple: false, optional: false, secret: false };
}

/** A line for each field that is set and that Reeve does not read, so that the person sees it. */
export function extrasOf(
  fields: object,
  read: z.ZodObject,
  isRoutine: (name: string, value: unknown) => boolean = () => false,
): string[] {
  return Object.entries(fields)
    .filter(([name, value]) => value !== null && !Object.hasOwn(read.shape, name) && !isRoutine(name, value))
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
}
