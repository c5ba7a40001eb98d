/** Each kind of request that an agent raises: what the person is shown, and how their decision goes back. */

import { resolve } from 'node:path';
import { z } from 'zod';
import type { Decision } from '../../model/decision.ts';
import type { RequestContent } from '../../model/request.ts';
import { Form, formContent, formQuestions } from '../forms.ts';
import { extrasOf, unknownRequest } from '../requests.ts';
import { toJson } from '../to-json.ts';
import type { Dialect } from './dialect.ts';
import type { Incoming } from './peer.ts';
import { AskedCall, PermissionRequest } from './protocol.ts';
import { CommandInput, type ToolCall } from './tool-call.ts';

export const ASKS_PERMISSION = 'session/request_permission';
const ELICITS = 'elicitation/create';

export interface Translated {
  content: RequestContent;
  /** With no decision, the reply that takes the request back. */
  respond(decision: Decision | null): object | null;
}

/** Fields that only route a request, or say how far its call has come. */
const BOOKKEEPING = new Set(['_meta', 'sessionId', 'requestId', 'toolCallId', 'elicitationId', 'status']);
const isBookkeeping = (name: string) => BOOKKEEPING.has(name);

const CANCELLED = { outcome: { outcome: 'cancelled' } };

const Elicitation = z.looseObject({
  mode: z.enum(['form', 'url']),
  message: z.string(),
  requestedSchema: Form.extend({ properties: Form.shape.properties.default({}) }).optional(),
  url: z.string().optional(),
});

/** Only ever picks a "once" option: the others would have the agent remember the decision. */
export function translatePermission(
  request: PermissionRequest,
  call: ToolCall,
  isPlanning: boolean,
  asking?: Dialect['questions'],
): Translated {
  const once = (kind: string) => request.options.filter((option) => option.kind === kind);
  const [[allow, ...alternatives], [reject]] = [once('allow_once'), once('reject_once')];
  function respond(decision: Decision | null) {
    const option = decision && (decision.type === 'approve' ? allow : reject);
    return option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : CANCELLED;
  }
  if (!allow) return { content: unknownRequest(ASKS_PERMISSION, request), respond };
  const questions = asking?.askedBy(request.toolCall);
  if (asking && questions)
    return {
      content: { kind: 'question', questions, reason: null, extras: [] },
      respond: (decision) =>
        decision?.type === 'answer'
          ? { ...respond({ type: 'approve' }), ...asking.reply(decision.answers) }
          : respond(decision),
    };

  const extras = [
    ...extrasOf(request, PermissionRequest, isBookkeeping),
    ...extrasOf(request.toolCall, AskedCall, isBookkeeping),
  ];
  if (alternatives.length > 0) {
    extras.push(
      `approving picks "${allow.name}", not ${alternatives.map(({ name }) => `"${name}"`).join(', ')}`,
    );
  }
  const content = describeCall(call.asAsked(request.toolCall), call, isPlanning);
  return { content: { ...content, extras: [...content.extras, ...extras] }, respond };
}

function describeCall(asked: ToolCall, known: ToolCall, isPlanning: boolean): RequestContent {
  const { kind, files } = asked;
  const command = kind === 'execute' && CommandInput.safeParse(asked.input).data;
  if (command) {
    // The request may leave out a directory that the call's own updates name.
    const inputs = [command, CommandInput.safeParse(known.input).data];
    const [directory = ''] = inputs.flatMap((input) => input?.workdir ?? input?.cwd ?? []);
    return {
      kind: 'command',
      command: command.command,
      cwd: resolve(asked.cwd, directory),
      reason: command.description ?? null,
      extras: extrasOf(command, CommandInput, isBookkeeping),
    };
  }
  const reason = asked.text || null;
  const touches = (paths: string[]) => paths.map((path) => `touches ${path}`);
  if ((kind === 'edit' || kind === 'delete') && files.length > 0) {
    const withoutDiff = asked.paths.filter((path) => !files.some((file) => file.path === path));
    return { kind: 'edit', files, reason, extras: touches(withoutDiff) };
  }
  if (kind === 'switch_mode' && isPlanning) {
    const plan = z.object({ plan: z.string() }).safeParse(asked.input).data?.plan;
    return { kind: 'plan', plan: plan ?? reason ?? asked.title, reason: null, extras: [] };
  }
  const input = asked.input === undefined ? asked.title : toJson(asked.input);
  const unnamed = [...asked.paths, ...files.map(({ path }) => path)].filter((path) => !input.includes(path));
  const extras = touches([...new Set(unnamed)]);
  const hidden = kind === 'execute' && { hidesCommand: true };
  return {
    kind: 'tool',
    tool: asked.label,
    input,
    onlyReadsWeb: kind === 'fetch',
    ...hidden,
    reason,
    extras,
  };
}

export function isKnownMethod(method: string): boolean {
  return method === ASKS_PERMISSION || method === ELICITS;
}

/** A request that does not have a shape we know is shown raw, and can only be denied. */
export function translateOther({ method, params }: Incoming): Translated {
  const content = unknownRequest(method, params);
  if (method === ASKS_PERMISSION) return { content, respond: () => CANCELLED };
  if (method !== ELICITS) return { content, respond: () => null };

  const { data } = Elicitation.safeParse(params);
  const form = data?.requestedSchema;
  function respond(decision: Decision | null) {
    if (!decision || decision.type === 'deny') return { action: decision ? 'decline' : 'cancel' };
    const answers = decision.type === 'answer' ? decision.answers : [];
    return { action: 'accept', content: form && formContent(form, answers) };
  }
  if (!data || !(form || data.url)) return { content, respond };
  const extras = [...(data.url ? [`open ${data.url}`] : []), ...extrasOf(data, Elicitation, isBookkeeping)];
  const questions = form ? formQuestions(form) : [];
  return { content: { kind: 'form', title: data.message, questions, reason: null, extras }, respond };
}
