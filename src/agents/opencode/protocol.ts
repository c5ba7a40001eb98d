/** What Reeve reads of OpenCode's HTTP API. */
import { z } from 'zod';

const Fields = z.record(z.string(), z.unknown());

export const Health = z.object({ version: z.string() });

export const Rule = z.object({
  permission: z.string(),
  pattern: z.string(),
  action: z.enum(['allow', 'ask', 'deny']),
});
export type Rule = z.infer<typeof Rule>;

export const ModelRef = z.object({ providerID: z.string(), modelID: z.string() });
export type ModelRef = z.infer<typeof ModelRef>;

/** What OpenCode calls an agent: a prompt with permissions, such as `build`, `plan` or `explore`. */
export const Persona = z.object({
  name: z.string(),
  mode: z.string(),
  native: z.boolean().nullish(),
  hidden: z.boolean().nullish(),
  model: ModelRef.nullish(),
  variant: z.string().nullish(),
  permission: z.array(Rule),
});
export type Persona = z.infer<typeof Persona>;

export const Config = z.object({
  model: z.string().optional(),
  mcp: Fields.default({}),
  plugin: z.array(z.unknown()).default([]),
  agent: z
    .record(z.string(), z.looseObject({ name: z.string().optional(), permission: Fields.default({}) }))
    .default({}),
});
export type Config = z.infer<typeof Config>;

const Provider = z.object({
  id: z.string(),
  name: z.string(),
  /** The variables from which it would take a key. */
  env: z.array(z.string()).catch([]),
});
export type Provider = z.infer<typeof Provider>;

export const Providers = z.object({
  providers: z.array(
    Provider.extend({
      models: z.record(
        z.string(),
        z.object({ limit: z.object({ context: z.number() }), variants: Fields.nullish() }),
      ),
    }),
  ),
  default: z.record(z.string(), z.string()),
});

export const Commands = z.array(z.object({ name: z.string(), description: z.string().nullish() }));

export const Tokens = z.object({
  input: z.number(),
  output: z.number(),
  reasoning: z.number(),
  cache: z.object({ read: z.number(), write: z.number() }),
});
export type Tokens = z.infer<typeof Tokens>;

export const Session = z.object({
  id: z.string(),
  parentID: z.string().optional(),
  title: z.string(),
  time: z.object({ updated: z.number() }),
  cost: z.number().optional(),
  tokens: Tokens.optional(),
  permission: z.array(Rule).default([]),
});
export type Session = z.infer<typeof Session>;

export const Status = z.object({
  type: z.string(),
  message: z.string().default(''),
  action: z.unknown().optional(),
  /** When it tries again. */
  next: z.number().optional(),
});
export type Status = z.infer<typeof Status>;

export const Failure = z.object({
  name: z.string(),
  data: z
    .object({
      message: z.string().default(''),
      statusCode: z.number().optional(),
      responseBody: z.string().optional(),
    })
    .catch({ message: '' }),
});
export type Failure = z.infer<typeof Failure>;

const inSession = z.object({ id: z.string(), sessionID: z.string() });

/** One call of the model. It has read the prompt `parentID`, and all before that. */
const Reply = inSession.extend({
  role: z.literal('assistant'),
  parentID: z.string(),
  agent: z.string(),
  ...ModelRef.shape,
  /** It is the summary of a compaction. */
  summary: z.boolean().default(false),
  time: z.object({ created: z.number(), completed: z.number().optional() }),
  tokens: Tokens,
  finish: z.string().optional(),
  error: Failure.optional(),
});
export type Reply = z.infer<typeof Reply>;

const Prompt = inSession.extend({ role: z.literal('user'), time: z.object({ created: z.number() }) });

const MessageInfo = z.discriminatedUnion('role', [Reply, Prompt]);
export type MessageInfo = z.infer<typeof MessageInfo>;

const inMessage = inSession.extend({ messageID: z.string() });

export const Attachment = z.object({ id: z.string(), mime: z.string(), url: z.string() });
export type Attachment = z.infer<typeof Attachment>;

const ToolPart = inMessage.extend({
  type: z.literal('tool'),
  tool: z.string(),
  callID: z.string(),
  state: z.object({
    status: z.enum(['pending', 'running', 'completed', 'error']),
    input: Fields.catch({}),
    output: z.string().optional(),
    error: z.string().optional(),
    metadata: Fields.catch({}),
    time: z.object({ start: z.number(), end: z.number().optional() }).optional(),
    attachments: z.array(Attachment).default([]),
  }),
});
export type ToolPart = z.infer<typeof ToolPart>;

const KnownPart = z.discriminatedUnion('type', [
  inMessage.extend({
    type: z.enum(['text', 'reasoning']),
    text: z.string(),
    synthetic: z.boolean().default(false),
    time: z.object({ end: z.number().optional() }).optional(),
  }),
  ToolPart,
  inMessage.extend({ type: z.literal('file'), ...Attachment.shape }),
  inMessage.extend({ type: z.literal('compaction') }),
]);

export const READ_PARTS = KnownPart.options.flatMap(({ shape }) => [...(shape.type._zod.values ?? [])]);

/** `unshown.ts` lists the other parts. */
const Part = z.union([KnownPart, inMessage.transform((part) => ({ ...part, type: 'other' as const }))]);
export type Part = z.infer<typeof Part>;

export const Message = z.object({ info: MessageInfo, parts: z.array(Part) });
export type Message = z.infer<typeof Message>;

/** A permission or a question, read only as far as it takes to route it and to deny it. */
export const Asked = inSession.loose();
export type Asked = z.infer<typeof Asked>;

function event<Type extends string, Properties extends z.ZodType>(types: Type[], properties: Properties) {
  return z.object({ type: z.literal(types), properties });
}

const sessionID = z.string();

export const Event = z.discriminatedUnion('type', [
  event(['session.created'], z.object({ sessionID, info: Session })),
  event(['session.status'], z.object({ sessionID, status: Status })),
  event(['session.error'], z.object({ sessionID: sessionID.optional(), error: Failure.optional() })),
  event(['message.updated'], z.object({ sessionID, info: MessageInfo })),
  event(['message.part.updated'], z.object({ sessionID, part: Part })),
  event(
    ['message.part.delta'],
    z.object({ sessionID, messageID: z.string(), partID: z.string(), delta: z.string() }),
  ),
  event(['mcp.tools.changed'], z.object({ sessionID: sessionID.optional() })),
  event(['permission.asked', 'question.asked'], Asked),
  event(
    ['permission.replied', 'question.replied', 'question.rejected'],
    z.object({ sessionID, requestID: z.string() }),
  ),
]);
export type Event = z.infer<typeof Event>;

export const READ_EVENTS = new Set<string>(Event.options.flatMap(({ shape }) => [...shape.type.values]));
