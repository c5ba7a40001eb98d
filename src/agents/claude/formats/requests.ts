/** Each kind of request that Claude Code raises: what the person is shown, and how their decision goes back. */

import type { ElicitationRequest, ElicitationResult, PermissionResult } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
import { type Decision, editedCommand } from '../../../model/decision.ts';
import type { Question, RequestContent } from '../../../model/request.ts';
import { readText } from '../../../system/files.ts';
import { Form, formContent, formQuestions } from '../../forms.ts';
import { extrasOf, openQuestion } from '../../requests.ts';
import { toJson } from '../../to-json.ts';
import { Edit, NotebookEdit, proposedChange, Write } from './edits.ts';
import { type Call, commandOf, DENIED, toolTitle } from './tools.ts';

export interface Translated<Reply> {
  content: RequestContent;
  respond(decision: Decision): Reply;
}

type Input = Record<string, unknown>;

export interface ToolRequest extends Call {
  /** What Claude Code says about why it asks. */
  grounds: unknown;
  /** An ask rule may name it. Claude Code says so only where the rule names the whole line. */
  isAskedByRule?: boolean;
}

const Grounds = z.object({
  decisionReason: z.string().optional(),
  decisionReasonType: z.string().optional(),
  decisionReasonCode: z.string().optional(),
});
const Bash = z.object({
  command: z.string(),
  description: z.string().optional(),
  timeout: z.unknown().optional(),
  run_in_background: z.unknown().optional(),
});
const Monitor = Bash.extend({ timeout_ms: z.unknown().optional(), persistent: z.unknown().optional() });
const Host = z.object({ host: z.string() });
/** A list with a wildcard in it is left for the person to read. */
const ListedHosts = z.array(z.string().regex(/^[\w.-]+$/));
const Plan = z.object({ plan: z.string().optional(), planFilePath: z.string().optional() });
const Questions = z.object({
  metadata: z.unknown().optional(),
  questions: z
    .array(
      z.object({
        question: z.string(),
        multiSelect: z.boolean().default(false),
        options: z
          .array(
            z.object({
              label: z.string(),
              description: z.string().default(''),
              preview: z.string().optional(),
            }),
          )
          .default([]),
      }),
    )
    .min(1),
});
const FormValues = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]));
const FIELDS = new Map<string, z.ZodObject>(
  Object.entries({
    Bash,
    PowerShell: Bash,
    Monitor,
    Write,
    Edit,
    NotebookEdit,
    SandboxNetworkAccess: Host,
    ExitPlanMode: Plan,
    AskUserQuestion: Questions,
  }),
);
export const WEB_TOOLS = new Set(['WebFetch', 'WebSearch']);

export function translateToolRequest(request: ToolRequest): Translated<PermissionResult> {
  const content = contentOf(request);
  return {
    content,
    respond(decision) {
      if (decision.type === 'deny') {
        const reason = decision.reason?.trim();
        return { behavior: 'deny', message: reason ? `${DENIED} The reason: ${reason}` : DENIED };
      }
      if (content.kind === 'plan') {
        const leavePlanMode = { type: 'setMode', mode: 'default', destination: 'session' } as const;
        return {
          behavior: 'allow',
          updatedInput: { ...request.input, plan: content.plan },
          updatedPermissions: [leavePlanMode],
        };
      }
      if (content.kind === 'question' && decision.type === 'answer') {
        const answers = content.questions.map(({ text }, index) => [
          text,
          decision.answers[index]?.join(', '),
        ]);
        return {
          behavior: 'allow',
          updatedInput: { ...request.input, answers: Object.fromEntries(answers) },
        };
      }
      const command = editedCommand(decision);
      if (command === undefined) return { behavior: 'allow', updatedInput: request.input };
      return { behavior: 'allow', updatedInput: { ...request.input, command } };
    },
  };
}

/** In auto mode the sandbox asks about no host. A command lists those that it needs instead. */
export function listedHostRequests(call: Call): Translated<PermissionResult>[] {
  const hosts =
    commandOf(call) === null ? [] : (ListedHosts.safeParse(call.input.allowed_domains).data ?? []);
  return hosts.map((host) =>
    translateToolRequest({ tool: 'SandboxNetworkAccess', input: { host }, cwd: call.cwd, grounds: {} }),
  );
}

/** Claude Code asks about these in every mode of its own. As extras, they go to the person in ours. */
function cautionsFor({ grounds, isAskedByRule, sandbox }: ToolRequest): string[] {
  const {
    decisionReason,
    decisionReasonType: type,
    decisionReasonCode: code,
  } = Grounds.safeParse(grounds).data ?? {};
  // A chain of commands gets a reason only from a safety check on one of them.
  const isSensitive = type === 'safetyCheck' || (type === 'subcommandResults' && decisionReason);
  // The sandbox keeps a command from sensitive files, but not from removing all the work.
  const isContained = sandbox === 'inside' && code !== 'wide_removal';
  return [
    ...(type === 'rule' || isAskedByRule ? ['Your Claude Code settings say to ask about this.'] : []),
    ...(isSensitive && !isContained ? ['Claude Code counts this as sensitive.'] : []),
    ...(type === 'classifier' ? ["Claude Code's reviewer leaves this to you."] : []),
  ];
}

function contentOf(request: ToolRequest): RequestContent {
  const { tool, input, cwd, grounds, sandbox } = request;
  const reason = Grounds.safeParse(grounds).data?.decisionReason || null;
  const common = { reason, extras: [...cautionsFor(request), ...unknownFields(request)] };

  const command = commandOf(request);
  if (command !== null)
    return {
      ...common,
      kind: 'command',
      command,
      cwd,
      reason: Bash.safeParse(input).data?.description ?? reason,
      ...(sandbox && { sandbox }),
    };
  const host = tool === 'SandboxNetworkAccess' && Host.safeParse(input).data?.host;
  if (host) return { ...common, kind: 'domain', domain: host };
  const change = proposedChange(tool, input, cwd);
  if (change) return { ...common, kind: 'edit', files: [change] };
  if (tool === 'ExitPlanMode') return { ...common, kind: 'plan', plan: planOf(input) };
  const asked = tool === 'AskUserQuestion' && Questions.safeParse(input).data;
  if (asked) return { ...common, kind: 'question', questions: asked.questions.map(toQuestion) };
  if (tool === 'AskUserQuestion') return { ...common, kind: 'unknown', method: tool, raw: toJson(input) };
  return {
    ...common,
    kind: 'tool',
    tool: toolTitle(tool),
    input: toJson(input),
    onlyReadsWeb: WEB_TOOLS.has(tool),
  };
}

/** `dangerouslyDisableSandbox` is one of them, unless `sandbox` says the same. Other tools are shown with their whole input. */
function unknownFields({ tool, input, sandbox }: ToolRequest): string[] {
  const known = FIELDS.get(tool);
  const isRoutine = (name: string, value: unknown) =>
    value === false ||
    (sandbox !== undefined && name === 'dangerouslyDisableSandbox') ||
    (sandbox === 'inside' && name === 'allowed_domains' && ListedHosts.safeParse(value).success);
  return known ? extrasOf(input, known, isRoutine) : [];
}

/** The copy in the input is stale if the same reply has also written the file. */
function planOf(input: Input): string {
  const { plan = '', planFilePath } = Plan.safeParse(input).data ?? {};
  return (planFilePath && readText(planFilePath)) || plan;
}

function toQuestion(asked: z.infer<typeof Questions>['questions'][number], index: number): Question {
  return { ...openQuestion(String(index), asked.question, asked.options), multiple: asked.multiSelect };
}

export function translateForm(request: ElicitationRequest): Translated<ElicitationResult> {
  const { serverName, message, url, requestedSchema } = request;
  const form = Form.safeParse(requestedSchema ?? { properties: {} }).data;
  const common = { reason: null, extras: url ? [`url: ${url}`] : [] };
  return {
    content: form
      ? { ...common, kind: 'form', title: `${serverName}: ${message}`, questions: formQuestions(form) }
      : { ...common, kind: 'unknown', method: 'elicitation', raw: toJson(request) },
    respond(decision) {
      if (!form || decision.type === 'deny') return { action: 'decline' };
      if (decision.type === 'approve') return url ? { action: 'accept' } : { action: 'accept', content: {} };
      return { action: 'accept', content: FormValues.parse(formContent(form, decision.answers)) };
    },
  };
}
