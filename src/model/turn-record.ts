/** What the supervisor keeps of each turn. Clients get a `PastTurn` made from it. */
import { z } from 'zod';
import { LIMITS } from './limits.ts';
import { Time } from './marks.ts';
import { Author } from './message.ts';
import { ChangedFile, ConversationPoint, type PastTurn, RewindScope } from './past-turn.ts';
import { asMessage } from './person-command.ts';

/** By which src/checkpoints/ finds a checkpoint. */
export const CheckpointId = z.string();
export type CheckpointId = z.infer<typeof CheckpointId>;

export const TurnRecord = z.object({
  number: z.int().positive(),
  id: z.string(),
  /** All of the message that began it. Empty if the agent did. */
  message: z.string(),
  /** The part of Reeve that wrote it, if the person did not. */
  from: Author.optional(),
  startedAt: Time,
  /** Null while it runs. */
  endedAt: Time.nullable(),
  /** The session's directory and `point` as it began. */
  cwd: z.string(),
  point: ConversationPoint.nullable(),
  /** Without a `whyNoCheckpoint`, one is null only until it has been taken. */
  before: CheckpointId.nullable(),
  after: CheckpointId.nullable(),
  whyNoCheckpoint: z.string().nullable(),
  /**
   * Its checkpoints also span time in which the agent was at rest, so nobody can tell who made a change: the
   * agent began it by itself, or it ended while no supervisor ran.
   */
  spansRest: z.boolean().optional(),
  /** The first of the `fileCount` that differ between its checkpoints. */
  files: z.array(ChangedFile),
  fileCount: z.number(),
  rewound: RewindScope.nullable(),
});
export type TurnRecord = z.infer<typeof TurnRecord>;

export function pastTurnOf(turn: TurnRecord): PastTurn {
  const { number, id, message, startedAt, endedAt, files, fileCount, whyNoCheckpoint, rewound } = turn;
  return {
    number,
    id,
    message: message.slice(0, LIMITS.turnMessageLength),
    at: startedAt,
    isRunning: endedAt === null,
    files,
    fileCount,
    whyNoCheckpoint,
    rewound,
  };
}

/** Its message, for the person to send again. Empty if Reeve or the agent began the turn. */
export function draftFrom({ from, message }: TurnRecord): string {
  return !from || from === 'run' ? asMessage(message) : '';
}
