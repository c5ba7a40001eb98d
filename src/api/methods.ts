/** The one table of what clients can call. Sessions, messages and requests are named by their whole ids. */

import { z } from 'zod';
import { AgentCommand, AgentReport, McpStatus } from '../model/agent.ts';
import { Decision, LedgerFilter, LedgerRow } from '../model/decision.ts';
import { Item } from '../model/item.ts';
import { LIMITS } from '../model/limits.ts';
import { Id, Name, Time } from '../model/marks.ts';
import { Message, MessageMode, Uploads } from '../model/message.ts';
import { Overview } from '../model/overview.ts';
import { Problem } from '../model/problem.ts';
import { Report } from '../model/report.ts';
import { ReviewTarget } from '../model/review.ts';
import { Hit } from '../model/search.ts';
import { Settings, TurnSpent } from '../model/session.ts';
import { DaySpent, Spent } from '../model/spending.ts';
import { ItemBatch, TranscriptId } from '../model/transcript.ts';
import { Base, CheckTree, Leftover } from '../model/work.ts';
import { BACKLOG_METHODS } from './backlog-methods.ts';
import { DELEGATION_METHODS } from './delegation-methods.ts';
import { GOAL_METHODS } from './goal-methods.ts';
import { GRANT_METHODS } from './grant-methods.ts';
import { LAND_METHODS } from './land-methods.ts';
import {
  Created,
  changes,
  continuesWork,
  type MethodDefinition,
  Nothing,
  OfSession,
  reads,
  startsWork,
} from './method.ts';
import { MOVE_METHODS } from './move-methods.ts';
import { REVIEW_METHODS } from './review-methods.ts';
import { REWIND_METHODS } from './rewind-methods.ts';
import { RUN_METHODS } from './run-methods.ts';
import { SHELL_METHODS } from './shell-methods.ts';
import { START_METHODS } from './start-methods.ts';
import { SUPERVISOR_METHODS } from './supervisor-methods.ts';
import { TURN_METHODS } from './turn-methods.ts';
import { ignorable } from './vocabulary.ts';
import { WORK_METHODS } from './work-methods.ts';
import { WORKTREE_METHODS } from './worktree-methods.ts';

const OfMessage = OfSession.extend({ message: Id });
const Text = z
  .string()
  .max(LIMITS.messageLength, 'The text is longer than 1 MiB. Put it in a file, and name the file instead.');
const MessageText = Text.regex(/\S/, 'The message is empty. Type what the agent should do.');
const Images = Uploads.optional();

const table = {
  ...SUPERVISOR_METHODS,

  'overview/read': reads(Nothing, Overview),
  /** Sends a snapshot, then every change. With a limit, the snapshot has only that many sessions, the most urgent. */
  'overview/subscribe': reads(z.object({ limit: z.int().positive().optional() }), Nothing),
  /** Sends the next sessions that the snapshot left out, as a change. */
  'overview/more': reads(z.object({ limit: z.int().positive() }), Nothing),
  /** Sends the newest page, then every change. Without `keepOthers`, it ends those of all other transcripts. */
  'transcript/subscribe': reads(
    z.object({ transcript: TranscriptId.nullable(), keepOthers: ignorable(z.boolean()) }),
    Nothing,
  ),
  'transcript/unsubscribe': reads(z.object({ transcript: TranscriptId }), Nothing),
  'transcript/page': reads(TranscriptId.extend({ before: z.number().optional() }), ItemBatch),
  /** One item, not cut to the preview length. */
  'item/read': reads(OfSession.extend({ seq: z.number() }), Item),
  /** Items that hold every word of the query, newest first: of all sessions, or of one transcript. */
  'item/search': reads(
    z.object({
      query: z.string().max(1000, 'The query is longer than 1,000 characters. Shorten it.'),
      transcript: TranscriptId.optional(),
      before: z.number().optional(),
      limit: z.int().min(1).max(LIMITS.searchHits),
    }),
    z.array(Hit),
  ),

  /** By day for all sessions, and by turn for the one named. */
  'usage/read': reads(OfSession.partial(), z.object({ days: z.array(DaySpent), turns: z.array(TurnSpent) })),

  /** Looks for the agents and profiles with the caller's environment. Takes up to a few seconds. */
  'agent/list': reads(z.object({ only: z.string().optional() }), z.array(AgentReport)),
  /** Starts each of the person's MCP servers for that directory once. `trouble` is null unless that failed. */
  'mcp/check': reads(
    z.object({ cwd: z.string() }),
    z.array(
      z.object({
        name: z.string(),
        agents: z.array(z.string()),
        isTried: z.boolean(),
        trouble: z.string().nullable(),
      }),
    ),
  ),
  /** The agent's own skills and commands. An idle agent is started for it. */
  'session/commands': reads(OfSession, z.array(AgentCommand)),
  /** How its MCP servers stand. An idle agent is started for it. */
  'session/mcp': reads(OfSession, z.array(McpStatus)),
  /** Directories that continue what was typed, spelled as it was, each ending in `/`. `~` is understood. */
  'directory/complete': reads(z.object({ typed: z.string(), base: z.string() }), z.array(z.string())),
  /** Files in the session's directory that fit what was typed, the likeliest first, relative to it. */
  'file/complete': reads(OfSession.extend({ typed: z.string() }), z.array(z.string())),

  'session/create': startsWork(
    z.object({
      /** An agent or a profile. */
      agent: z.string().optional(),
      /** Absolute, or starting with `~`. */
      cwd: z.string(),
      name: Name.optional(),
      settings: Settings.optional(),
      /** Where neither the settings nor the config say, it is sandboxed if that works here. */
      prefersSandbox: ignorable(z.boolean()),
      /** The agent, the settings and `worktree` become the repository's last choices in `repository/recent`. */
      remembers: ignorable(z.boolean()),
      text: MessageText.optional(),
      images: Images,
      /** Gives it a branch and a git worktree of its own, made from `cwd`. */
      worktree: z.boolean().optional(),
      /** Where that worktree begins. It implies one. */
      base: Base.optional(),
      /** The session whose work it takes over, with that one's directory, worktree, access and variables. */
      continues: Id.optional(),
    }),
    Created,
  ),
  'session/rename': changes(OfSession.extend({ name: Name }), Nothing),
  /** Changes the settings given. They take effect between turns, and `mode` then shows them. */
  'session/set': continuesWork(OfSession.extend({ settings: Settings }), Nothing),
  /**
   * Gives a session at rest another directory: absolute, or starting with `~`. With a worktree, that is a folder
   * in it, or the place that it or its repository has moved to.
   */
  'session/set-directory': continuesWork(OfSession.extend({ cwd: z.string() }), Nothing),
  /** Queues a review as a follow-up, and returns that message's id. */
  'session/review': continuesWork(OfSession.extend({ target: ReviewTarget }), Created),
  'session/mark-read': changes(OfSession, Nothing),
  'session/pin': changes(OfSession.extend({ pinned: z.boolean() }), Nothing),
  /** Refused unless it is at rest. It comes back by itself when that ends. */
  'session/archive': changes(OfSession.extend({ archived: z.boolean() }), Nothing),
  'session/interrupt': changes(OfSession, Nothing),
  /** Ends one command that it left running, or calls off one wake-up. `task` is an id in its `background`. */
  'session/stop-background': changes(OfSession.extend({ task: z.string() }), Nothing),
  'session/compact': continuesWork(OfSession, Nothing),
  /** Ends its work as a stop does. The next message starts a conversation with an empty context. */
  'session/clear': changes(OfSession, Nothing),
  'session/stop': changes(OfSession, Nothing),
  /**
   * Starts the agent again if it is gone, and releases the held messages. With `replaceEnvironment`, the session
   * takes the variables of the caller's shell in place of its own.
   */
  'session/resume': continuesWork(OfSession.extend({ replaceEnvironment: z.boolean().optional() }), Nothing),
  /** After a failed turn, has the agent go on. It never repeats a message that may have arrived. */
  'session/retry': continuesWork(OfSession, Nothing),
  /** Stops it and forgets its transcript. Its entries in the ledger stay, and its worktree unless that loses nothing. */
  'session/remove': changes(
    OfSession.extend({
      /** The worktree goes whatever it holds, and `worktree/restore` brings it back. */
      discard: z.boolean().optional(),
    }),
    z.object({ worktree: Leftover.optional() }),
  ),

  /** A steer with no turn to join starts one, ahead of the follow-ups. A stopped session is started again. */
  'message/send': continuesWork(
    OfSession.extend({ text: MessageText, mode: MessageMode, images: Images, effort: Settings.shape.effort }),
    Created,
  ),
  'message/edit': changes(OfMessage.extend({ text: MessageText }), Nothing),
  'message/move': changes(OfMessage.extend({ direction: z.enum(['up', 'down']) }), Nothing),
  'message/remove': changes(OfMessage, Nothing),
  /** Makes it a steer, and releases it. */
  'message/promote': continuesWork(OfMessage, Nothing),
  /** Queues a held, failed or uncertain message again. */
  'message/release': continuesWork(OfMessage, Nothing),
  /** All messages of a session, delivered ones too, oldest first. */
  'message/list': reads(OfSession, z.array(Message)),
  /** The texts last sent to any session, newest first. */
  'message/history': reads(Nothing, z.array(z.string())),

  /** `digest` is that of the content which the person saw. One that arrives past `notAfter` does nothing. */
  'request/decide': continuesWork(
    z.object({ request: Id, digest: z.string().optional(), decision: Decision, notAfter: Time.optional() }),
    Nothing,
  ),

  /** Newest first. */
  'ledger/list': reads(LedgerFilter.extend({ withoutConfined: ignorable(z.boolean()) }), z.array(LedgerRow)),

  ...START_METHODS,
  ...GRANT_METHODS,
  ...GOAL_METHODS,
  ...WORK_METHODS,
  ...REVIEW_METHODS,
  ...LAND_METHODS,
  ...BACKLOG_METHODS,
  ...WORKTREE_METHODS,
  ...TURN_METHODS,
  ...REWIND_METHODS,
  ...MOVE_METHODS,
  ...RUN_METHODS,
  ...DELEGATION_METHODS,
  ...SHELL_METHODS,

  /** What landed since then and what did not, what was denied, what reviews found, and the cost. */
  'report/read': reads(z.object({ since: Time }), Report),
  /** Notes that the person is looking now. */
  'away/seen': changes(Nothing, Nothing),
  /** What happened since they last were, or null if they never were. */
  'away/read': reads(
    Nothing,
    z
      .object({
        since: Time,
        /** Sessions, by id. */
        finished: z.array(Id),
        failed: z.array(Id),
        waiting: z.number(),
        decidedByGrants: z.number(),
        deniedUnasked: z.number().optional(),
        spent: Spent,
      })
      .nullable(),
  ),

  /** The rows that cannot be read: what comes of each, not yet cleaned, and whether work waits for the person. */
  'store/check': reads(
    Nothing,
    z.object({ unreadable: z.array(z.object({ text: z.string(), holdsUp: z.boolean() })) }),
  ),
  /** Removes the finished sessions that were unused for so long, if a time is given, and shrinks the file. */
  'store/reclaim': changes(
    z.object({ olderThanMs: z.number().min(0).optional(), dryRun: z.boolean() }),
    z.object({
      removed: z.array(z.object({ id: Id, name: Name })),
      /** Old enough, but still needed. */
      kept: z.array(z.object({ id: Id, name: Name, because: z.string() })),
      bytesBefore: z.number(),
      bytesAfter: z.number(),
      /** Beside the store. `removedSessions` counts the sessions whose checkpoints go. */
      checkpoints: z
        .object({ bytesBefore: z.number(), bytesAfter: z.number(), removedSessions: z.number() })
        .optional(),
      /** Those that go. */
      checkTrees: z.array(CheckTree).optional(),
    }),
  ),

  /**
   * Unsent text, under a session's id or any other key. An empty text deletes the draft. If the stored text is not
   * the one that it `replaces`, that is `kept` instead.
   */
  'draft/save': changes(
    z.object({ key: z.string().max(200), text: Text, replaces: z.string().optional() }),
    z.object({ kept: z.string().optional() }),
  ),
  /** Sends an event whenever a draft changes. */
  'draft/subscribe': reads(Nothing, Nothing),
  'draft/list': reads(Nothing, z.record(z.string(), z.string())),
};

export type Method = keyof typeof table;
export type Params<M extends Method> = z.infer<(typeof table)[M]['params']>;
export type Result<M extends Method> = z.infer<(typeof table)[M]['result']>;

export const METHODS: {
  [M in Method]: MethodDefinition<z.ZodType<Params<M>>, z.ZodType<Result<M>>>;
} = table;

export function isMethod(name: string): name is Method {
  return Object.hasOwn(METHODS, name);
}

export function parseParams<M extends Method>(method: M, params: unknown): Params<M> {
  const parsed = METHODS[method].params.safeParse(params);
  if (parsed.success) return parsed.data;
  throw new Problem('usage', describeIssue(method, parsed.error.issues[0]));
}

export function describeIssue(method: Method, issue: z.core.$ZodIssue | undefined): string {
  const { path = [], message = '' } = issue ?? {};
  // Our own messages are whole sentences. Those of zod need the name of the field.
  if (message.endsWith('.')) return message;
  if (issue?.code !== 'too_big' || issue.origin === 'number')
    return `${method}: ${path.join('.')}: ${message}.`;
  const field = String(path.findLast((key) => typeof key === 'string'));
  const most = issue.maximum.toLocaleString('en-US');
  return issue.origin === 'array'
    ? `There are more than ${most} ${field}. Give fewer.`
    : `A text for "${field}" is longer than ${most} characters. Shorten it.`;
}
