/** The parts of Claude Code's output that Reeve reads. The SDK passes it on unchecked, and types only some. */
import { z } from 'zod';

export const ToolUse = z.object({
  type: z.literal('tool_use'),
  id: z.string(),
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
});
export type ToolUse = z.infer<typeof ToolUse>;

export const ToolResult = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  is_error: z.boolean().default(false),
  content: z
    .union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))])
    .default(''),
});
export type ToolResult = z.infer<typeof ToolResult>;

const Block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('thinking'), thinking: z.string() }),
  ToolUse,
  ToolResult,
]);
/** Null stands for a kind of block that has no place in a transcript. */
const Blocks = z.array(Block.nullable().catch(null));

const subagent = z.string().nullable().default(null);
const uuids = z.array(z.string()).default([]);

const count = z
  .number()
  .nullish()
  .transform((tokens) => tokens ?? 0);

/** Of one call to the model. */
const Usage = z.object({
  input_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  output_tokens: count,
});
export type Usage = z.infer<typeof Usage>;

/** With `updates`, thinking that has any text is a note for the person. The history spells the key its own way. */
const thinkingDisplay = z.string().nullish();

/** One finished block of a reply. The blocks of a reply share its id. */
export const Assistant = z.object({
  type: z.literal('assistant'),
  agent_id: subagent,
  message: z.object({
    id: z.string(),
    content: Blocks,
    stop_reason: z.string().nullish(),
    usage: Usage.nullish(),
  }),
  thinking_display: thinkingDisplay,
  thinkingDisplay,
  error: z.string().optional(),
  aborted: z.boolean().optional(),
});
export type Assistant = z.infer<typeof Assistant>;

/** What Claude Code adds to a call's result. */
const ResultNote = z.object({
  id: z.string(),
  permission_decision: z.object({ decision: z.string(), reason_type: z.string().optional() }).optional(),
});
export type ResultNote = z.infer<typeof ResultNote>;

const User = z.object({
  type: z.literal('user'),
  uuid: z.string().optional(),
  agent_id: subagent,
  isReplay: z.boolean().optional(),
  message: z.object({ content: z.union([z.string(), Blocks]) }),
  tool_use_result: z.unknown().optional(),
  tool_result_meta: z.array(ResultNote).optional().catch(undefined),
});

export const Said = z.discriminatedUnion('type', [Assistant, User]);
export type Said = z.infer<typeof Said>;

export function blocksOf({ message: { content } }: Said): z.infer<typeof Blocks> {
  return typeof content === 'string' ? [] : content;
}

export const StreamEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message_start'),
    message: z.object({ id: z.string(), usage: Usage }),
  }),
  z.object({ type: z.literal('message_delta'), usage: Usage }),
  z.object({
    type: z.literal('content_block_delta'),
    delta: z.object({ text: z.string().optional(), thinking: z.string().optional() }),
  }),
]);
export type StreamEvent = z.infer<typeof StreamEvent>;

export const ModelUsage = z.record(
  z.string(),
  z.object({
    inputTokens: count,
    outputTokens: count,
    cacheReadInputTokens: count,
    cacheCreationInputTokens: count,
  }),
);
export type ModelUsage = z.infer<typeof ModelUsage>;

const ResultOutput = z.object({
  type: z.literal('result'),
  session_id: z.string(),
  is_error: z.boolean(),
  terminal_reason: z.string().nullish(),
  stop_reason: z.string().nullish(),
  num_turns: z.number().optional(),
  origin: z.object({ kind: z.string() }).nullish(),
  api_error_status: z.number().nullish(),
  result: z.string().default(''),
  errors: z.array(z.string()).default([]),
  local_command: z.string().optional(),
  queued_turn_count: count,
  fast_mode_state: z.string().optional(),
  fast_mode_disabled_reason: z.string().optional(),
  total_cost_usd: count,
  modelUsage: ModelUsage.catch({}),
});
export type ResultOutput = z.infer<typeof ResultOutput>;

const system = <Subtype extends string, Shape extends z.ZodRawShape>(subtype: Subtype, shape: Shape) =>
  z.object({ type: z.literal('system'), subtype: z.literal(subtype), ...shape });

const TaskStarted = system('task_started', {
  task_id: z.string(),
  task_type: z.string().optional(),
  tool_use_id: z.string().optional(),
  parent_task_id: subagent,
  description: z.string(),
  prompt: z.string().optional(),
  ambient: z.boolean().optional(),
});
export type TaskStarted = z.infer<typeof TaskStarted>;

const TaskEnded = system('task_notification', {
  task_id: z.string(),
  status: z.string(),
  duration_ms: z.number().nullable().default(null),
});
export type TaskEnded = z.infer<typeof TaskEnded>;

const Retry = system('api_retry', {
  attempt: z.number(),
  error_status: z.number().nullish(),
  error: z.string(),
});
export type Retry = z.infer<typeof Retry>;

const HookStarted = system('hook_started', { hook_id: z.string(), hook_event: z.string() });
export type HookStarted = z.infer<typeof HookStarted>;

const HookEnded = system('hook_response', {
  hook_id: z.string(),
  hook_name: z.string(),
  outcome: z.string(),
  exit_code: z.number().optional(),
});
export type HookEnded = z.infer<typeof HookEnded>;

const TasksChanged = system('background_tasks_changed', {
  tasks: z.array(TaskStarted.pick({ task_id: true, task_type: true, description: true, ambient: true })),
});
export type TasksChanged = z.infer<typeof TasksChanged>;

const PermissionDenied = system('permission_denied', {
  tool_use_id: z.string(),
  decision_reason_type: z.string().optional(),
  decision_reason: z.string().optional(),
});
export type PermissionDenied = z.infer<typeof PermissionDenied>;

export const System = z.discriminatedUnion('subtype', [
  system('init', {
    session_id: z.string(),
    plugin_errors: z.array(z.object({ plugin: z.string(), type: z.string() })).catch([]),
  }),
  system('session_state_changed', { state: z.string() }),
  system('status', {
    status: z.string().nullish(),
    permissionMode: z.string().optional(),
    compact_error: z.string().optional(),
    user_message_uuids: uuids,
  }),
  system('compact_boundary', {
    compact_metadata: z.object({ pre_tokens: z.number(), post_tokens: z.number().optional() }),
  }),
  system('informational', {
    content: z.string(),
    level: z.string(),
    prevent_continuation: z.boolean().optional(),
  }),
  system('notification', { text: z.string(), priority: z.string() }),
  system('model_fallback', { content: z.string() }),
  system('local_command_output', { content: z.string() }),
  system('model_refusal_fallback', { content: z.string() }),
  Retry,
  PermissionDenied,
  HookStarted,
  HookEnded,
  TasksChanged,
  TaskStarted,
  TaskEnded,
]);
export type System = z.infer<typeof System>;

const Window = z.object({ utilization: z.number().optional(), resetsAt: z.number().optional() });
const RateLimit = z.object({
  type: z.literal('rate_limit_event'),
  rate_limit_info: Window.extend({
    status: z.string(),
    rateLimitType: z.string().optional(),
    errorCode: z.string().optional(),
    isUsingOverage: z.boolean().optional(),
    unifiedWindows: z.record(z.string(), Window).catch({}),
  }),
});
export type RateLimit = z.infer<typeof RateLimit>;

export const Output = z.discriminatedUnion('type', [
  Assistant,
  User,
  ResultOutput,
  System,
  RateLimit,
  z.object({
    type: z.literal('stream_event'),
    parent_tool_use_id: subagent,
    event: StreamEvent,
    thinking_display: thinkingDisplay,
  }),
  z.object({
    type: z.literal('command_lifecycle'),
    command_uuid: z.string(),
    state: z.string(),
    wakeup_source: z.string().optional(),
  }),
  z.object({ type: z.literal('conversation_reset') }),
]);
export type Output = z.infer<typeof Output>;

/** Output that a transcript or a turn depends on, so that the person must hear if it cannot be read. */
export const Essential = z.object({ type: z.enum(['assistant', 'user', 'result']) });

/** The longest that a timer can run, which is some 24 days. */
export const HOOK_WAIT_SECONDS = 2_147_000;
