/** How a session's checkpoints stand. The jobs that take them follow from this. */
import { z } from 'zod';
import { Id, Time } from './marks.ts';
import { CheckpointId } from './turn-record.ts';

export const CheckpointState = z.object({
  /** A turn that the agent begins by itself starts from this one. */
  last: CheckpointId.nullable(),
  /** The files as they were when the person last read the diff, and the first turn that had not ended. */
  seen: z.object({ checkpoint: CheckpointId, turn: z.number() }).optional(),
  /** The first one reads every file, so it is taken while the agent starts. */
  isFirstDue: z.boolean(),
  /** The numbers of the turns that have ended, and lack their closing checkpoint. */
  unclosed: z.array(z.number()),
  /** The next turn waits for its opening checkpoint. `activity` is what the session said before it said so. */
  waiting: z.object({ since: Time, message: Id.optional(), activity: z.string().optional() }).nullable(),
  /** Why the latest one failed. A lasting cause is looked at again only when the agent next starts. */
  fault: z.object({ text: z.string(), isLasting: z.boolean() }).nullable(),
});
export type CheckpointState = z.infer<typeof CheckpointState>;

export const NO_CHECKPOINTS: CheckpointState = {
  last: null,
  isFirstDue: false,
  unclosed: [],
  waiting: null,
  fault: null,
};

/** Its next turn has waited for a checkpoint long enough to be told of. */
export function saysWhyItWaits({ checkpoints }: { checkpoints?: CheckpointState }): boolean {
  return checkpoints?.waiting?.activity !== undefined;
}
