/** What Reeve reads of OpenCode 2's HTTP API. */
import { z } from 'zod';
import { Tokens } from '../protocol.ts';

const Fields = z.record(z.string(), z.unknown());

export const Rule = z.object({
  action: z.string(),
  resource: z.string(),
  effect: z.enum(['allow', 'ask', 'deny']),
});
export type Rule = z.infer<typeof Rule>;

export const ModelRef = z.object({ providerID: z.string(), id: z.string(), variant: z.string().optional() });
export type ModelRef = z.infer<typeof ModelRef>;

export const Persona = z.object({
  id: z.string(),
  mode: z.string(),
  hidden: z.boolean(),
  model: ModelRef.optional(),
  permissions: z.array(Rule),
});
export type Persona = z.infer<typeof Persona>;

export const Session = z.object({
  id: z.string(),
  parentID: z.string().optional(),
  title: z.string().default(''),
  agent: z.string().optional(),
  model: ModelRef.optional(),
  time: z.object({ updated: z.number() }),
  cost: z.number(),
  tokens: Tokens,
  permissions: z.array(Rule).default([]),
  location: z.object({ directory: z.string() }),
});
export type Session = z.infer<typeof Session>;

/** By session, those that are at work. */
export const Active = Fields;

export const Failure = z.object({
  type: z.string(),
  message: z.string(),
  status: z.number().optional(),
  response: z.object({ body: z.string() }).optional(),
});
export type Failure = z.infer<typeof Failure>;

const Content = z.array(
  z.object({ text: z.string().optional(), uri: z.string().optional(), mime: z.string().optional() }),
);

const ToolCall = z.object({
  type: z.literal('tool'),
  id: z.string(),
  name: z.string(),
  state: z.object({
    status: z.enum(['streaming', 'running', 'completed', 'error']),
    input: Fields.catch({}),
    metadata: Fields.default({}),
    content: Content.optional(),
    error: Failure.optional(),
  }),
  time: z.object({ created: z.number(), completed: z.number().optional() }),
});
export type ToolCall = z.infer<typeof ToolCall>;

const Words = z.object({ type: z.enum(['text', 'reasoning']), text: z.string() });

const stored = z.object({
  id: z.string(),
  time: z.object({ created: z.number(), completed: z.number().optional() }),
});

/** One call of the model. */
const Step = stored.extend({
  type: z.literal('assistant'),
  agent: z.string(),
  model: ModelRef,
  content: z.array(z.discriminatedUnion('type', [Words, ToolCall])),
  finish: z.string().optional(),
  tokens: Tokens.optional(),
  error: Failure.optional(),
});
export type Step = z.infer<typeof Step>;

/** Stands at the end of each turn. */
const Idle = stored.extend({ type: z.literal('idle'), outcome: z.string(), error: Failure.optional() });

const Compaction = stored.extend({
  type: z.literal('compaction'),
  status: z.string(),
  tokens: Tokens.optional(),
});

export const Message = z.union([
  z.discriminatedUnion('type', [
    Step,
    Idle,
    Compaction,
    stored.extend({ type: z.literal('user'), text: z.string() }),
  ]),
  stored.transform((message) => ({ ...message, type: 'other' as const })),
]);
export type Message = z.infer<typeof Message>;

export const Inbox = z.array(z.object({ id: z.string(), type: z.string() }));

export const Permission = z.looseObject({
  id: z.string(),
  sessionID: z.string(),
  action: z.string(),
  resources: z.array(z.string()),
  metadata: Fields.default({}),
  source: z.object({ messageID: z.string(), id: z.string() }).optional(),
  /** Why it is asked, from a plugin. */
  message: z.string().optional(),
});
export type Permission = z.infer<typeof Permission>;

/** A question of the model's or of an MCP server's, read only as far as it takes to route it and to dismiss it. */
export const Form = z.looseObject({ id: z.string(), sessionID: z.string() });

export const Shell = z.object({
  id: z.string(),
  command: z.string(),
  pid: z.number().optional(),
  metadata: z.object({ sessionID: z.string().optional() }),
});

function event<Type extends string, Data extends z.ZodRawShape>(types: Type[], data: Data) {
  return z.object({ type: z.literal(types), data: z.object({ sessionID: z.string(), ...data }) });
}

const inStep = { assistantMessageID: z.string() };
const inWords = { ...inStep, ordinal: z.number() };
const inCall = { ...inStep, id: z.string() };

export const Event = z.discriminatedUnion('type', [
  event(['session.created'], { parentID: z.string().optional(), title: z.string().default('') }),
  event(['session.execution.started'], {}),
  event(['session.execution.succeeded', 'session.execution.interrupted', 'session.execution.failed'], {
    error: Failure.optional(),
  }),
  event(['session.inbox.enqueued'], {
    inboxID: z.string(),
    item: z.object({ type: z.string(), payload: z.object({ text: z.string().optional() }).catch({}) }),
  }),
  event(['session.inbox.delivered'], { inboxID: z.string() }),
  event(['session.step.started'], { ...inStep, agent: z.string(), model: ModelRef }),
  event(['session.step.ended', 'session.step.failed'], {
    ...inStep,
    finish: z.string().optional(),
    tokens: Tokens.optional(),
    error: Failure.optional(),
  }),
  event(['session.text.started', 'session.reasoning.started'], inWords),
  event(['session.text.delta', 'session.reasoning.delta'], { ...inWords, delta: z.string() }),
  event(['session.text.ended', 'session.reasoning.ended'], { ...inWords, text: z.string() }),
  event(['session.tool.input.started'], { ...inCall, name: z.string() }),
  event(['session.tool.called'], { ...inCall, input: Fields }),
  event(['session.tool.progress'], { ...inCall, metadata: Fields }),
  event(['session.tool.success', 'session.tool.failed'], {
    ...inCall,
    content: Content.optional(),
    metadata: Fields.optional(),
    error: Failure.optional(),
  }),
  event(['session.retry.scheduled'], { ...inStep, at: z.number(), error: Failure }),
  event(['session.usage.updated'], { cost: z.number(), tokens: Tokens }),
  event(['session.compaction.started'], {}),
  event(['session.compaction.ended'], { tokens: Tokens.optional() }),
  event(['session.compaction.failed'], { reason: z.string(), error: Failure }),
  z.object({ type: z.literal('permission.asked'), data: Permission }),
  event(['permission.replied'], { requestID: z.string() }),
  z.object({ type: z.literal('form.created'), data: z.object({ form: Form }).transform(({ form }) => form) }),
  event(['form.replied', 'form.cancelled'], { id: z.string() }),
  z.object({
    type: z.literal(['mcp.status.changed', 'plugin.updated']),
    data: z.object({ sessionID: z.string().default('') }),
  }),
]);
export type Event = z.infer<typeof Event>;

export const READ_EVENTS = new Set<string>(Event.options.flatMap(({ shape }) => [...shape.type.values]));
