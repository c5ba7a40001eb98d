import { codeOf } from './error-code.ts';

/** The last two come from a listener that went away in the middle of a greeting. */
const NOBODY_LISTENS = ['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE'];

/** Nothing listens there, as opposed to something that listens and misbehaves. */
export function isNobodyListening(error: unknown): boolean {
  return NOBODY_LISTENS.includes(String(codeOf(error)));
}
