/** What Reeve reads of an agent's replies and requests. The SDK checks only notifications. */
import { z } from 'zod';

export const PROTOCOL_VERSION = 1;

export const ERROR_CODES = {
  authRequired: -32000,
  notFound: -32002,
  methodNotFound: -32601,
  invalidParams: -32602,
};

/** A feature is advertised by `true`, or by an object of its own options. */
const advertised = z.unknown().optional().transform(Boolean);

export const Greeting = z.object({
  protocolVersion: z.number(),
  agentInfo: z.object({ name: z.string().optional(), version: z.string() }).nullable().catch(null),
  authMethods: z.array(z.object({ name: z.string(), description: z.string().nullish() })).catch([]),
  agentCapabilities: z
    .object({
      loadSession: advertised,
      auth: z.object({ status: advertised }).nullish(),
      promptCapabilities: z.object({ image: advertised }).nullish(),
      mcpCapabilities: z.object({ http: advertised }).nullish(),
      sessionCapabilities: z
        .object({ resume: advertised, additionalDirectories: advertised, systemPrompt: advertised })
        .nullish(),
    })
    .prefault({}),
});
export type Greeting = z.infer<typeof Greeting>;

const Value = z.object({ value: z.string() });
const Select = z.object({
  id: z.string(),
  category: z.string().nullish(),
  currentValue: z.string(),
  options: z.array(z.union([Value, z.object({ options: z.array(Value) })])),
});

/** Options of any other type are passed over. */
export const Selects = z.array(Select.nullable().catch(null)).transform((all) => all.filter((one) => !!one));
export type Selects = z.infer<typeof Selects>;

export const Offer = z.object({
  configOptions: Selects.nullish(),
  modes: z
    .object({ currentModeId: z.string(), availableModes: z.array(z.object({ id: z.string() })) })
    .nullish(),
  models: z
    .object({ currentModelId: z.string(), availableModels: z.array(z.object({ modelId: z.string() })) })
    .nullish()
    .catch(null),
});
export type Offer = z.infer<typeof Offer>;

export const NewSession = Offer.extend({ sessionId: z.string() });

export const TurnEnd = z.object({
  stopReason: z.string(),
  usage: z
    .object({
      inputTokens: z.number(),
      outputTokens: z.number(),
      totalTokens: z.number().nullish(),
      cachedReadTokens: z.number().nullish(),
      cachedWriteTokens: z.number().nullish(),
    })
    .nullable()
    .catch(null),
});
export type TurnEnd = z.infer<typeof TurnEnd>;

export const OwnTurnEnd = z.object({ reason: z.string() }).catch({ reason: 'end_turn' });

const TOOL_KINDS = ['read', 'edit', 'delete', 'move', 'search', 'execute', 'think', 'fetch'] as const;

export const AskedCall = z.looseObject({
  toolCallId: z.string(),
  kind: z
    .enum([...TOOL_KINDS, 'switch_mode', 'other'])
    .nullish()
    .catch('other'),
  title: z.string().nullish(),
  name: z.string().nullish(),
  locations: z.array(z.object({ path: z.string() })).nullish(),
  rawInput: z.unknown().optional(),
  content: z
    .array(
      z.discriminatedUnion('type', [
        z.object({
          type: z.literal('diff'),
          path: z.string(),
          oldText: z.string().nullish(),
          newText: z.string(),
        }),
        z.object({
          type: z.literal('content'),
          content: z.object({ type: z.literal('text'), text: z.string() }),
        }),
        z.object({ type: z.literal('terminal'), terminalId: z.string() }),
      ]),
    )
    .nullish(),
});
export type AskedCall = z.infer<typeof AskedCall>;

export const PermissionRequest = z.looseObject({
  sessionId: z.string(),
  toolCall: AskedCall,
  options: z.array(z.object({ optionId: z.string(), name: z.string(), kind: z.string() })),
});
export type PermissionRequest = z.infer<typeof PermissionRequest>;
