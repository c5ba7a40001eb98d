import { z } from 'zod';
import { LedgerRow } from './decision.ts';
import { Goal, GoalDraft } from './goal.ts';
import { Grant, GrantDraft } from './grant.ts';
import { LIMITS } from './limits.ts';
import { Id, Name, Time } from './marks.ts';
import { Delivery, Image, Uploads } from './message.ts';
import type { SessionRecord } from './overview.ts';
import { Request } from './request.ts';
import { type Session, Settings } from './session.ts';
import { Spent } from './spending.ts';
import { EndedTurn } from './turn.ts';
import { Base } from './work.ts';

export const MOST_TASK_TURNS = 100;

export const JsonSchema = z.record(z.string(), z.unknown());
export type JsonSchema = z.infer<typeof JsonSchema>;

export const RunId = z
  .string('this must be text, in quotes.')
  .regex(/^\w[\w.:@/-]{0,99}$/, 'An id is 1 to 100 letters, digits and . _ - : @ /, as in nightly-42.');

const Prompt = z
  .string()
  .max(LIMITS.messageLength, 'The prompt is longer than 1 MiB. Put it in a file, and name the file instead.')
  .regex(/\S/, 'The prompt is empty. Type what the agent should do.');

/** An agent's settings, skills and instructions for a directory, as they were at one time. */
export const SettingsPins = z.object({
  /** Or its profile. */
  agent: z.string(),
  cwd: z.string(),
  /** A digest for each path. */
  files: z.record(z.string(), z.string()),
});
export type SettingsPins = z.infer<typeof SettingsPins>;

/** What `reeve run` is asked to do. */
export const Task = z.strictObject({
  id: RunId,
  agent: z.string().optional(),
  cwd: z.string(),
  worktree: z.boolean().optional(),
  base: Base.optional(),
  name: z.string().optional(),
  settings: Settings,
  turns: z
    .array(z.strictObject({ prompt: Prompt, plan: z.boolean(), effort: Settings.shape.effort }))
    .max(MOST_TASK_TURNS),
  /** They go with the first turn. */
  images: Uploads.optional(),
  /** Set once the turns are finished. */
  goal: GoalDraft.optional(),
  schema: JsonSchema.optional(),
  /** For the run's session alone. They end with the run, so they need no expiry. */
  grants: z.array(GrantDraft).max(50),
  /** It stops before a turn if its agent's settings or skills have changed. */
  pinSettings: z.boolean().optional(),
  /** What a backlog has pinned as it took the task in. Without them, they are pinned as the run starts. */
  settingsPins: SettingsPins.optional(),
  /** The changes at which its last attempt stopped are pinned in place of what was. */
  acceptChanges: z.boolean().optional(),
  limitMs: z.number().optional(),
  /** What needs a person is left to them, rather than ending the run. */
  wait: z.boolean(),
});
export type Task = z.infer<typeof Task>;

/** One part of a run. It is over when the session has come to rest, which may take several turns. */
export const Stage = z.object({
  /** `answer` asks for the structured answer where the last of the work could not give it. */
  kind: z.enum(['plan', 'execute', 'goal', 'answer', 'correction']),
  text: z.string(),
  images: z.array(Image).optional(),
  effort: z.string().optional(),
  structured: z.boolean(),
  /** Its message, unless it is a goal, and how many turns had ended before it. Null until it begins. */
  begun: z.object({ id: z.string().nullable(), afterTurns: z.number() }).nullable(),
  /** The agent may have done a part of it in an earlier attempt. */
  wasCut: z.boolean(),
  finished: z.boolean(),
  /** A plan is noted as it is proposed, before the stage is finished. */
  answer: z.string().nullable(),
  usedTool: z.boolean(),
});
export type Stage = z.infer<typeof Stage>;

export const RunOutcome = z.object({
  state: z.enum(['done', 'failed', 'needs-you', 'timed-out', 'interrupted']),
  /** Not yet cleaned. */
  reason: z.string().nullable(),
  request: Request.optional(),
  /** With a schema, the valid answer as JSON. */
  answer: z.string().optional(),
});
export type RunOutcome = z.infer<typeof RunOutcome>;

const State = z.enum(['running', ...RunOutcome.shape.state.options]);
const Attempt = z.object({
  startedAt: Time,
  endedAt: Time.nullable(),
  state: State,
  reason: z.string().nullable(),
});

export const Run = z.object({
  id: z.string(),
  session: Id,
  /** Of the parts of the task that may not change under one id. */
  digest: z.string(),
  stages: z.array(Stage),
  goal: GoalDraft.optional(),
  /** The goal's pinned files as they were before the first turn. */
  goalPins: Goal.shape.pins,
  settingsPins: SettingsPins.optional(),
  /** What the last attempt found in their place, and stopped at. */
  changedSettings: SettingsPins.optional(),
  /** Once it is set. The run is judged by this goal, whatever others its session is given. */
  goalId: Id.optional(),
  schema: JsonSchema.optional(),
  /** The model's API has refused it, so from then on it is only stated. */
  isSchemaRefused: z.boolean().optional(),
  /** Each as it was first given. The grant book knows what is left of it. */
  grants: z.array(z.object({ draft: GrantDraft, grant: Grant, inTask: z.boolean() })),
  /** This attempt's grants are in force, and the programs of its checks have been found. */
  isPrepared: z.boolean().optional(),
  wait: z.boolean(),
  startedAt: Time,
  deadline: Time,
  /** Decided first. The receipt follows once the agent has stopped. */
  ending: RunOutcome.nullable(),
  earlier: z.array(Attempt),
});
export type Run = z.infer<typeof Run>;

/** A session's record as the supervisor has it. Clients get it without the run, whose prompts can be long. */
export interface FullRecord extends SessionRecord {
  /** From the start of an attempt until its receipt. */
  run?: Run;
}

export const RunReceipt = RunOutcome.extend({
  id: z.string(),
  state: State,
  session: Id,
  sessionName: Name,
  agent: z.string(),
  cwd: z.string(),
  digest: z.string(),
  structured: z.boolean(),
  attempts: z.array(Attempt),
  stages: z.array(Stage.pick({ kind: true, finished: true, answer: true })),
  turns: z.array(EndedTurn.omit({ answer: true }).extend({ usage: Spent.nullable() })),
  messages: z.array(
    z.object({
      id: z.string(),
      /** `person`, or an `Author`. Text, so that a client which has not met that one still lists the message. */
      from: z.string(),
      delivery: Delivery,
      sha256: z.string(),
      schemaSha256: z.string().optional(),
    }),
  ),
  decisions: z.array(LedgerRow),
  grants: z.array(Grant),
  goal: Goal.nullable(),
  usage: Spent,
});
export type RunReceipt = z.infer<typeof RunReceipt>;

/** For the start of a sentence. The id of a task's run is made up, and says nothing to the person. */
export function titleOfRun(id: string, { task }: Pick<Session, 'task'>): string {
  return task ? `The run of task ${task.id}` : `Run ${id}`;
}
