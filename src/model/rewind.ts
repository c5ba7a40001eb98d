/** Going back to before a turn, and undoing that. */
import { z } from 'zod';
import { ChangedFile } from './past-turn.ts';

/** `change` and the counts are what the rewind would do to it. */
export const RewindFile = ChangedFile.extend({
  /** Why the person must say what becomes of it. */
  doubt: z.enum(['same-lines', 'unknown-author']).nullable(),
});
export type RewindFile = z.infer<typeof RewindFile>;

export const FILE_FATES = { add: 'bring back', delete: 'delete', update: 'change back' };
export const DOUBT_WORDS = {
  'same-lines': 'the same part was changed since',
  'unknown-author': 'it cannot be told who changed it',
};

/** For each file in doubt, by its path. */
export const RewindChoices = z.record(z.string(), z.enum(['keep', 'restore']));
export type RewindChoices = z.infer<typeof RewindChoices>;

type Choice = RewindChoices[string];

/** Undefined for a file in doubt of which the person has said nothing. */
export function choiceAbout(
  { path, doubt }: RewindFile,
  chosen: Map<string, Choice>,
  otherwise: Choice | undefined,
): Choice | undefined {
  return chosen.get(path) ?? (doubt ? otherwise : 'restore');
}

/** What a rewind would do. Finding that out changes nothing of the person's. No text in it has been cleaned. */
export const RewindPreview = z.object({
  /** Names the content. A rewind that is given another does nothing. */
  digest: z.string(),
  /** The numbers of the turns that it takes back, or that an undo brings back. */
  turns: z.array(z.number()),
  /** All of the first one's message. */
  message: z.string(),
  files: z.array(RewindFile),
  commits: z.array(z.object({ id: z.string(), subject: z.string() })),
  /** An agent that cannot be `rewound` is `told` what was undone. */
  conversation: z.enum(['rewound', 'told', 'kept']),
  /** What is not covered here, and what else follows, a sentence each. */
  notes: z.array(z.string()),
  /** Once it has been done: what `undoes` takes to undo it, also after later ones. */
  number: z.number().optional(),
  /** Once it has been done: the files that could not be written. `reason` follows "because". */
  failed: z.array(z.object({ path: z.string(), reason: z.string() })).optional(),
  /** A turn runs, so the rewind waits for its end or interrupts it. */
  isAtWork: z.boolean(),
});
export type RewindPreview = z.infer<typeof RewindPreview>;

/** `turn 3`, or `turns 3 to 5`. */
export function describeTurns([first, ...later]: number[]): string {
  return later.length === 0 ? `turn ${first}` : `turns ${first} to ${later.at(-1)}`;
}
