/** The parts of Codex's app-server protocol that Reeve reads. Unknown fields pass, except in requests. */
import { z } from 'zod';
import { UNSHOWN } from './unshown.ts';

const id = z.string();
const Status = z.string();

export const Greeting = z.object({ codexHome: z.string() });

export const Change = z.object({
  path: z.string(),
  kind: z.object({ type: z.enum(['add', 'update', 'delete']), move_path: z.string().nullish() }),
  diff: z.string(),
});
export type Change = z.infer<typeof Change>;

const UserMessage = z.object({
  type: z.literal('userMessage'),
  id,
  clientId: z.string().nullish(),
  content: z
    .array(z.object({ type: z.string(), text: z.string().optional(), path: z.string().optional() }))
    .catch([]),
});
export type UserMessage = z.infer<typeof UserMessage>;

export const ThreadItem = z.discriminatedUnion('type', [
  UserMessage,
  z.object({
    type: z.literal('agentMessage'),
    id,
    text: z.string(),
    delivery: z.string().nullish(),
    questions: z.array(z.object({ title: z.string(), options: z.array(z.string()).nullish() })).nullish(),
  }),
  z.object({ type: z.literal('reasoning'), id, summary: z.array(z.string()), content: z.array(z.string()) }),
  z.object({ type: z.literal('plan'), id, text: z.string() }),
  z.object({
    type: z.literal('imageGeneration'),
    id,
    status: Status,
    revisedPrompt: z.string().nullish(),
    savedPath: z.string().nullish(),
  }),
  z.object({
    type: z.literal('commandExecution'),
    id,
    status: Status,
    command: z.string(),
    cwd: z.string().nullish(),
    aggregatedOutput: z.string().nullish(),
    exitCode: z.number().nullish(),
    durationMs: z.number().nullish(),
  }),
  z.object({ type: z.literal('fileChange'), id, status: Status, changes: z.array(Change) }),
  z.object({
    type: z.literal('mcpToolCall'),
    id,
    status: Status,
    server: z.string(),
    tool: z.string(),
    arguments: z.unknown(),
    result: z
      .object({
        content: z.array(z.looseObject({ text: z.string().optional() })),
        structuredContent: z.unknown().optional(),
      })
      .nullish(),
    error: z.object({ message: z.string() }).nullish(),
  }),
  z.object({
    type: z.literal('collabAgentToolCall'),
    id,
    status: Status,
    tool: z.string(),
    prompt: z.string().nullish(),
  }),
  z.object({ type: z.literal('hookPrompt'), id, fragments: z.array(z.object({ text: z.string() })) }),
  z.object({ type: z.literal(['contextCompaction', 'enteredReviewMode']), id }),
  z.object({ type: z.literal(UNSHOWN.items.flatMap(({ names }) => names)), id }),
]);
export type ThreadItem = z.infer<typeof ThreadItem>;

/** What every item has, of whatever type. */
export const AnyItem = z.looseObject({ type: z.string(), id });
export type AnyItem = z.infer<typeof AnyItem>;

export const TurnError = z.object({
  message: z.string(),
  additionalDetails: z.string().nullish(),
  codexErrorInfo: z.unknown().optional(),
});
export type TurnError = z.infer<typeof TurnError>;

export const Turn = z.object({
  id,
  status: Status,
  error: TurnError.nullish(),
  startedAt: z.number().nullish(),
  completedAt: z.number().nullish(),
  items: z.array(AnyItem).default([]),
});
export type Turn = z.infer<typeof Turn>;

export const Thread = z.object({
  id,
  parentThreadId: z.string().nullish(),
  agentNickname: z.string().nullish(),
  updatedAt: z.number().nullish(),
  status: z.object({ type: z.string(), activeFlags: z.array(z.string()).default([]) }),
  turns: z.array(Turn).default([]),
});
export type Thread = z.infer<typeof Thread>;

const SandboxPolicy = z.looseObject({
  type: z.string(),
  networkAccess: z.union([z.boolean(), z.string()]).optional(),
  writableRoots: z.array(z.string()).optional(),
});

export const ThreadSettings = z.object({
  model: z.string(),
  effort: z.string().nullish(),
  approvalPolicy: z.unknown(),
  approvalsReviewer: z.string().nullish(),
  sandboxPolicy: SandboxPolicy,
  collaborationMode: z.object({ mode: z.string() }).nullish(),
});
export type ThreadSettings = z.infer<typeof ThreadSettings>;

/** The reply to `thread/start` and `thread/resume`, which names two of the settings differently. */
export const LoadedThread = ThreadSettings.omit({ effort: true, sandboxPolicy: true })
  .extend({ thread: Thread, reasoningEffort: z.string().nullish(), sandbox: SandboxPolicy })
  .transform(({ thread, reasoningEffort, sandbox, ...settings }) => ({
    thread,
    settings: { ...settings, effort: reasoningEffort, sandboxPolicy: sandbox },
  }));

export type LoadedThread = z.infer<typeof LoadedThread>;

const Delta = z.object({ itemId: id, delta: z.string() });
const Window = z.object({ usedPercent: z.number(), resetsAt: z.number().nullish() }).nullish();
export const RateLimit = z.object({
  limitId: z.string().nullish(),
  limitName: z.string().nullish(),
  primary: Window,
  secondary: Window,
  credits: z.object({ hasCredits: z.boolean() }).nullish(),
});
export type RateLimit = z.infer<typeof RateLimit>;
const HookRun = z.object({
  id,
  eventName: z.string(),
  status: Status,
  entries: z.array(z.object({ kind: z.string(), text: z.string() })),
});
const AutoReview = z.object({
  reviewId: id,
  targetItemId: id.nullish(),
  review: z.object({ status: Status, rationale: z.string().nullish() }),
  action: z.looseObject({ type: z.string() }),
});
export type AutoReview = z.infer<typeof AutoReview>;
const Usage = z.object({ totalTokens: z.number(), inputTokens: z.number(), outputTokens: z.number() });

function notification<M extends string, P extends z.ZodType>(methods: M[], params: P) {
  return z.object({ method: z.literal(methods), params });
}

export const Notification = z.discriminatedUnion('method', [
  notification(['turn/started', 'turn/completed'], z.object({ turn: Turn })),
  notification(['item/started', 'item/completed'], z.object({ item: AnyItem })),
  notification(
    [
      'item/agentMessage/delta',
      'item/plan/delta',
      'item/reasoning/summaryTextDelta',
      'item/reasoning/textDelta',
      'item/commandExecution/outputDelta',
    ],
    Delta,
  ),
  notification(['item/reasoning/summaryPartAdded'], z.object({ itemId: id, summaryIndex: z.number() })),
  notification(['item/fileChange/patchUpdated'], z.object({ itemId: id, changes: z.array(Change) })),
  notification(
    ['turn/plan/updated'],
    z.object({
      turnId: id,
      explanation: z.string().nullish(),
      plan: z.array(z.object({ step: z.string(), status: Status })),
    }),
  ),
  notification(
    ['thread/tokenUsage/updated'],
    z.object({
      tokenUsage: z.object({ total: Usage, last: Usage, modelContextWindow: z.number().nullish() }),
    }),
  ),
  notification(['thread/settings/updated'], z.object({ threadSettings: ThreadSettings })),
  notification(['serverRequest/resolved'], z.object({ requestId: z.union([z.string(), z.number()]) })),
  notification(['account/rateLimits/updated'], z.object({ rateLimits: RateLimit })),
  notification(['error'], z.object({ turnId: id, error: TurnError, willRetry: z.boolean() })),
  notification(['warning', 'guardianWarning'], z.object({ message: z.string() })),
  notification(['configWarning'], z.object({ summary: z.string(), details: z.string().nullish() })),
  notification(
    ['mcpServer/startupStatus/updated'],
    z.object({ name: z.string(), status: Status, error: z.string().nullish() }),
  ),
  notification(['model/rerouted'], z.object({ fromModel: z.string(), toModel: z.string() })),
  notification(
    ['thread/goal/updated'],
    z.object({ goal: z.object({ objective: z.string(), status: Status }) }),
  ),
  notification(['item/autoApprovalReview/completed'], AutoReview),
  notification(['hook/completed'], z.object({ run: HookRun })),
  notification(['item/commandExecution/terminalInteraction'], z.object({ itemId: id, stdin: z.string() })),
]);
export type Notification = z.infer<typeof Notification>;

export const READ_NOTIFICATIONS = new Set<string>(
  Notification.options.flatMap((option) => [...option.shape.method.values]),
);
