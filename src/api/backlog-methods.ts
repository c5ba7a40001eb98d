import { z } from 'zod';
import { BacklogStatus, BacklogTerms, TaskDraft, TaskKey } from '../model/backlog.ts';
import { changes, continuesWork, Nothing, reads, startsWork } from './method.ts';

const Backlogs = z.array(BacklogStatus);

export const BACKLOG_METHODS = {
  /**
   * Adds the tasks, and updates those that have not started: all of them, or none. A refusal starts with the place
   * at fault, as in `tasks.3.after: `. The result is in the order in which they would start.
   */
  'backlog/load': startsWork(
    z.object({
      backlog: BacklogTerms,
      tasks: z.array(TaskDraft),
      /** The ids of tasks that the person has done. One that is under way goes on. */
      ticked: z.array(z.string()).optional(),
      dryRun: z.boolean().optional(),
    }),
    z.array(
      z.object({
        id: z.string(),
        after: z.array(z.string()),
        change: z.enum(['added', 'updated', 'unchanged', 'started']),
        /** What will hold it up. Not yet cleaned. */
        warning: z.string().optional(),
      }),
    ),
  ),
  'backlog/list': reads(Nothing, Backlogs),
  /** Answers once no task can go on without the person. */
  'backlog/wait': reads(z.object({ backlog: z.string().optional() }), Backlogs),
  /** What was skipped because of it waits again. */
  'backlog/retry': continuesWork(TaskKey, Nothing),
  'backlog/cancel': changes(z.object({ tasks: z.array(TaskKey) }), Nothing),
  'backlog/move': changes(TaskKey.extend({ direction: z.enum(['up', 'down']) }), Nothing),
};
