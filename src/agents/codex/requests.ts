/** Each kind of request that Codex raises: what the person is shown, and how their decision goes back. */

import { z } from 'zod';
import type { Decision } from '../../model/decision.ts';
import type { FileChange } from '../../model/file-change.ts';
import type { RequestContent } from '../../model/request.ts';
import { plainCommands } from '../../system/shell-syntax.ts';
import { unwrapShell } from '../../system/shell-wrapper.ts';
import { Form, formContent, formQuestions } from '../forms.ts';
import { openQuestion, unknownRequest } from '../requests.ts';
import { toJson } from '../to-json.ts';
import type { Incoming, Rpc } from './rpc.ts';

export interface Translated {
  content: RequestContent;
  respond(decision: Decision): Parameters<Rpc['reply']>[1];
}

type Params = Incoming['params'];

/** Fields that only route a request, or offer lasting rules that Reeve never takes up. */
const BOOKKEEPING = new Set([
  'threadId',
  'turnId',
  'itemId',
  'approvalId',
  'startedAtMs',
  'commandActions',
  'availableDecisions',
  'proposedExecpolicyAmendment',
  'proposedNetworkPolicyAmendments',
]);
const USUAL_VALUES = new Map<string, unknown>([
  ['kind', 'command'],
  ['environmentId', 'local'],
]);

const reason = z.string().nullable().default(null);
const Command = z.object({ command: z.string(), cwd: z.string(), reason });
const Input = Command.extend({ kind: z.literal('writeStdin') });
const Network = z.object({
  networkApprovalContext: z.object({ host: z.string(), protocol: z.string() }),
  command: z.string().nullish(),
  cwd: z.string().nullish(),
  reason,
});
const Edit = z.object({ itemId: z.string(), reason });
const Permissions = z.object({ permissions: z.record(z.string(), z.unknown()), cwd: z.string(), reason });
const Questions = z.object({
  isBlocking: z.unknown().optional(),
  autoResolutionMs: z.unknown().optional(),
  questions: z
    .array(
      z.object({
        id: z.string(),
        question: z.string(),
        isSecret: z.boolean().default(false),
        options: z.array(z.object({ label: z.string(), description: z.string() })).nullish(),
      }),
    )
    .min(1),
});
const Elicitation = z.object({
  mode: z.string(),
  serverName: z.string(),
  message: z.string(),
  requestedSchema: Form.optional(),
  _meta: z.looseObject({}).nullish(),
});

type FilesOf = (itemId: string) => FileChange[] | undefined;

interface Kind {
  translate(params: Params, filesOf: FilesOf): Translated | null;
  /** The reply to one that has another shape. */
  otherwise: Translated['respond'];
}

export const REQUESTS = new Map<string, Kind>([
  [
    'item/commandExecution/requestApproval',
    {
      translate: (params) =>
        read(params, Network, network) ?? read(params, Input, input) ?? read(params, Command, command),
      otherwise: acceptOrDecline,
    },
  ],
  [
    'item/fileChange/requestApproval',
    {
      translate: (params, filesOf) =>
        read(params, Edit, (data, extras) => edit(data, extras, filesOf(data.itemId))),
      otherwise: acceptOrDecline,
    },
  ],
  [
    'item/permissions/requestApproval',
    { translate: (params) => read(params, Permissions, permissions), otherwise: refuse },
  ],
  [
    'item/tool/requestUserInput',
    { translate: (params) => read(params, Questions, questions), otherwise: refuse },
  ],
  [
    'mcpServer/elicitation/request',
    { translate: (params) => read(params, Elicitation, elicitation), otherwise: () => DECLINED_FORM },
  ],
]);

/** A request that does not have the shape we know is shown raw, and can only be denied. */
export function translateRequest({ method, params }: Incoming, filesOf: FilesOf): Translated {
  const kind = REQUESTS.get(method);
  return (
    kind?.translate(params, filesOf) ?? {
      content: unknownRequest(method, params),
      respond: kind?.otherwise ?? refuse,
    }
  );
}

function read<T extends z.ZodObject>(
  params: Params,
  schema: T,
  translate: (data: z.infer<T>, extras: string[]) => Translated | null,
): Translated | null {
  const { data } = schema.safeParse(params);
  return data ? translate(data, extrasOf(params, schema)) : null;
}

function extrasOf(params: Params, schema: z.ZodObject): string[] {
  return Object.entries(params)
    .filter(([name]) => !Object.hasOwn(schema.shape, name) && !BOOKKEEPING.has(name))
    .filter(([name, value]) => value !== null && value !== USUAL_VALUES.get(name))
    .map(([name, value]) => `${name}: ${JSON.stringify(value, withoutNulls)}`);
}

function withoutNulls(_: string, value: unknown): unknown {
  return value ?? undefined;
}

function acceptOrDecline({ type }: Decision) {
  return { result: { decision: type === 'approve' ? 'accept' : 'decline' } };
}

function refuse() {
  return { error: { code: -32601, message: 'The person denied this request.' } };
}

function command({ command, cwd, reason }: z.infer<typeof Command>, extras: string[]): Translated {
  return {
    content: { kind: 'command', command: unwrapShell(command), cwd, reason, extras },
    respond: acceptOrDecline,
  };
}

/** What is typed may be a command, so deny grants must see it as one. The extra keeps allow grants off it. */
function input({ command: call, cwd, reason }: z.infer<typeof Input>, extras: string[]): Translated {
  const [[, , , typed = call, ...more] = []] = plainCommands(call) ?? [];
  const text = more.length > 0 ? call : typed.replace(/\n$/, '');
  const note = 'It is typed into a command that is already running.';
  return {
    content: { kind: 'command', command: text, cwd, reason, extras: [note, ...extras] },
    respond: acceptOrDecline,
  };
}

function network(
  { networkApprovalContext, command, reason }: z.infer<typeof Network>,
  extras: string[],
): Translated {
  const { host, protocol } = networkApprovalContext;
  const how = `Over ${protocol}${command ? `, for: ${unwrapShell(command)}` : '.'}`;
  return {
    content: { kind: 'domain', domain: host, reason: reason ? `${reason}\n${how}` : how, extras },
    respond: acceptOrDecline,
  };
}

/** The request names only an item. Without that item's diff there is nothing that a person could approve. */
function edit(
  { reason }: z.infer<typeof Edit>,
  extras: string[],
  files: FileChange[] | undefined,
): Translated | null {
  return files ? { content: { kind: 'edit', files, reason, extras }, respond: acceptOrDecline } : null;
}

function permissions({ permissions, reason }: z.infer<typeof Permissions>, extras: string[]): Translated {
  const asked = Object.entries(permissions).filter(([, value]) => value !== null);
  const lines = asked.map(([name, value]) => {
    const detail = JSON.stringify(value, withoutNulls);
    return name === 'network' && detail === '{"enabled":true}' ? 'use the network' : `${name}: ${detail}`;
  });
  return {
    content: {
      kind: 'permission',
      permissions: lines.map((line) => `${line}, for this turn`),
      reason,
      extras,
    },
    respond: ({ type }) => ({
      result: { permissions: type === 'approve' ? Object.fromEntries(asked) : {}, scope: 'turn' },
    }),
  };
}

function questions({ questions }: z.infer<typeof Questions>, extras: string[]): Translated {
  const asked = questions.map(({ id, question, options, isSecret }) => ({
    ...openQuestion(id, question, options ?? []),
    secret: isSecret,
  }));
  return {
    content: { kind: 'question', questions: asked, reason: null, extras },
    respond(decision) {
      const answers = decision.type === 'answer' ? decision.answers : [];
      const entries = answers.map((answer, index) => [questions[index]?.id, { answers: answer }]);
      return { result: { answers: Object.fromEntries(entries) } };
    },
  };
}

const DECLINED_FORM = { result: { action: 'decline', content: null } };

function elicitation(params: z.infer<typeof Elicitation>, extras: string[]): Translated | null {
  const { mode, serverName, message, requestedSchema: form, _meta: meta } = params;
  if (!form && mode !== 'url') return null;
  const questions = form ? formQuestions(form) : [];
  const isToolApproval = meta?.codex_approval_kind === 'mcp_tool_call' && questions.length === 0;
  const tool = typeof meta?.tool_name === 'string' ? `${serverName}.${meta.tool_name}` : serverName;
  return {
    content: isToolApproval
      ? { kind: 'tool', tool, input: toJson(meta.tool_params), reason: message, extras }
      : { kind: 'form', title: `${serverName}: ${message}`, questions, reason: null, extras },
    respond(decision) {
      if (decision.type === 'deny') return DECLINED_FORM;
      const content = form ? formContent(form, decision.type === 'answer' ? decision.answers : []) : null;
      return { result: { action: 'accept', content } };
    },
  };
}
