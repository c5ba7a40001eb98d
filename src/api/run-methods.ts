import { z } from 'zod';
import { GoalPreview } from '../model/goal.ts';
import { Id, Time } from '../model/marks.ts';
import { RunReceipt, Task } from '../model/run.ts';
import { changes, Nothing, reads, startsWork } from './method.ts';

const OfRun = z.object({ run: z.string() });

export const RUN_METHODS = {
  /** Under a known id it joins the run, goes on with what is unfinished, or leaves a run that is done as it is. */
  'run/start': startsWork(
    Task,
    z.object({
      session: Id,
      how: z.enum(['started', 'joined', 'resumed', 'done']),
      goal: GoalPreview.optional(),
    }),
  ),
  'run/interrupt': changes(OfRun, Nothing),
  /** The receipt as it stands, of a run that goes on too. */
  'run/read': reads(OfRun, RunReceipt),
  /** Answers once the run has ended and its agent has stopped. */
  'run/wait': reads(OfRun, RunReceipt),
  /** The latest runs, newest first. */
  'run/list': reads(
    Nothing,
    z.array(RunReceipt.pick({ id: true, session: true, state: true }).extend({ startedAt: Time })),
  ),
};
