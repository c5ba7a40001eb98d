import { z } from 'zod';
import { Budget, Goal, GoalDraft, GoalPreview } from '../model/goal.ts';
import { Created, changes, continuesWork, Nothing, OfSession, reads, startsWork } from './method.ts';
import { ignorable } from './vocabulary.ts';

const WithDraft = OfSession.extend({ draft: GoalDraft });

/** A session's present goal is part of the session. */
export const GOAL_METHODS = {
  /** The part of a draft that spares the person an objective: it is taken from their own messages. */
  'goal/propose': reads(OfSession, z.object(GoalDraft.pick({ objective: true, follows: true }).shape)),
  /** Refuses what `goal/set` would refuse, and changes nothing. */
  'goal/preview': reads(WithDraft, GoalPreview),
  /** Refused while the session has an unfinished goal. A finished one is archived. */
  'goal/set': startsWork(WithDraft, Created),
  /** A running turn goes on, and none follows it. */
  'goal/pause': changes(OfSession, Nothing),
  /** For a goal that is paused or blocked. It pins the pinned files anew, as they are now. */
  'goal/resume': continuesWork(OfSession, Nothing),
  /**
   * Adds to what is left of each budget that is named. With none, it has all of them afresh. An exhausted goal goes
   * on, and so does a run that ended with it or ran out of time. The result names that run.
   */
  'goal/extend': continuesWork(
    OfSession.extend({ budget: Budget.partial().optional() }),
    z.object({ run: z.string().optional() }),
  ),
  /** Archives it, and ends its grants. A running turn goes on. */
  'goal/clear': changes(OfSession, Nothing),
  /** The session's earlier goals with their evidence, oldest first. `refresh` first holds a verified present goal to the files. */
  'goal/archive': reads(OfSession.extend({ refresh: ignorable(z.boolean()) }), z.array(Goal)),
};
