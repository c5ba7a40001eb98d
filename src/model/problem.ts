export const PROBLEM_CODES = [
  /** The call or command is wrong in itself. */
  'usage',
  'not-found',
  /** It was right when it was made, and has been overtaken: a request already answered, a message already sent. */
  'conflict',
  /** The supervisor cannot be reached. */
  'unreachable',
  'version',
  'failed',
] as const;
export type ProblemCode = (typeof PROBLEM_CODES)[number];

/** A failure that a person can act on. Its message gives the cause and the next step, and is shown as it is. */
export class Problem extends Error {
  constructor(
    readonly code: ProblemCode,
    message: string,
  ) {
    super(message);
  }
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a field of a draft or a file that cannot be taken. */
export function refuse(field: string, reason: string): never {
  throw new Problem('usage', `${field}: ${reason}`);
}
