/** A child is a task that an agent has delegated, in a backlog whose `parent` is that agent's session. */
import { z } from 'zod';
import { BacklogId, TaskStatus } from './backlog.ts';
import { LIMITS } from './limits.ts';

export const Instruction = z
  .string()
  .max(LIMITS.messageLength, 'The text is longer than 1 MiB. Put it in a file, and name the file instead.')
  .regex(/\S/, 'The text is empty. Say what the child should do.');

/** There is no way to ask for more than the parent has. */
export const ChildWishes = z.object({
  prompt: Instruction,
  /** Without one, it is made from the prompt. */
  id: BacklogId.optional(),
  /** An agent or a profile. By default the parent's own. */
  agent: z.string().optional(),
  model: z.string().min(1).optional(),
  /** Commands that must pass, which make the prompt a goal's objective. Refused where they could not be confined. */
  checks: z.array(z.string().max(LIMITS.criterionLength)).max(LIMITS.goalCriteria).optional(),
  /** It only looks and answers. */
  readOnly: z.boolean().optional(),
});
export type ChildWishes = z.infer<typeof ChildWishes>;

export const Child = TaskStatus.pick({
  id: true,
  title: true,
  agent: true,
  state: true,
  reason: true,
  spent: true,
}).extend({
  /** Once it has a worktree. */
  branch: z.string().nullable(),
  /** What it is doing, or how it ended. Not yet cleaned. */
  activity: z.string().nullable(),
});
export type Child = z.infer<typeof Child>;
