/** Makes Claude Code ask, and keeps each of its requests waiting until the supervisor answers. */

import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type {
  CanUseTool,
  ElicitationRequest,
  PermissionResult,
  PreSkillShellCommandHookInput,
  PreToolUseHookInput,
} from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
import type { Decision } from '../../model/decision.ts';
import type { Emit, OpenOptions } from '../contract.ts';
import { isDelegationCall } from '../delegation-calls.ts';
import type { AutoVerdicts } from './auto-verdicts.ts';
import {
  listedHostRequests,
  type Translated,
  translateForm,
  translateToolRequest,
} from './formats/requests.ts';
import { type Call, commandOf, DENIED } from './formats/tools.ts';
import type { HookRuns } from './hook-runs.ts';
import type { InForce } from './in-force.ts';
import type { Modes } from './modes.ts';
import { type SandboxState, sideOf } from './sandbox-state.ts';
import type { Screening } from './screening.ts';

export const Input = z.record(z.string(), z.unknown()).catch({});

interface Surroundings extends Pick<OpenOptions, 'cwd' | 'profile' | 'isForbidden'> {
  screening: Screening;
  modes: Modes;
  autoVerdicts: AutoVerdicts;
  hookRuns: HookRuns;
  look(): Promise<InForce>;
  sandboxState(): Promise<SandboxState>;
  /** Auto mode could not have a call checked. */
  onUnreviewed(): Promise<void>;
  nameOf(subagent: string): string;
}

/** A hook's `ask` outranks allow rules, in sub-agents too, and leaves deny rules in force. */
export interface HookDecision {
  permissionDecision?: 'ask' | 'deny';
  permissionDecisionReason?: string;
  updatedInput?: Call['input'];
}

interface Asker {
  subagent: string | undefined;
  signal: AbortSignal;
  item?: string;
  withinMode?: boolean;
  askedByRule?: boolean;
  isFixed?: boolean;
}

/** What a hook has learnt about the latest call of a sub-agent, or of the session itself. */
interface Screened {
  /** Where its shell is. Only hooks are told. */
  cwd: string;
  hooksBegun: number;
}

export class Asking {
  private readonly waiting = new Map<string, (decision: Decision) => void>();
  private readonly latest = new Map<string | undefined, Screened>();
  /** By call. They were approved ahead of Claude Code's own request, which then needs no second answer. */
  private readonly approved = new Map<
    string,
    { input: unknown; extras: string[]; result: PermissionResult }
  >();

  constructor(
    private readonly around: Surroundings,
    private readonly emit: Emit,
  ) {}

  get openRequests(): string[] {
    return [...this.waiting.keys()];
  }

  answer(key: string, decision: Decision): void {
    this.waiting.get(key)?.(decision);
  }

  async beforeCall(
    hook: PreToolUseHookInput | PreSkillShellCommandHookInput,
    signal: AbortSignal,
  ): Promise<HookDecision> {
    const { screening, modes, autoVerdicts, hookRuns, look, nameOf, isForbidden } = this.around;
    const { tool_name: tool, tool_use_id: item, agent_id: subagent, cwd } = hook;
    const call = await this.withSide({ tool, input: Input.parse(hook.tool_input), cwd });
    const asker = { subagent, signal, item };
    this.latest.set(subagent, { cwd, hooksBegun: hookRuns.begun });
    if (commandOf(call) !== null) modes.sandbox.placeholders.prepare();

    const plain = translateToolRequest({ ...call, grounds: {} });
    for (const part of [plain, ...listedHostRequests(call)]) {
      if (!isForbidden?.(part.content)) continue;
      // Should the grant have ended meanwhile, the call goes the usual way.
      const result = await this.ask(part, { ...asker, withinMode: true, isFixed: true });
      if (result.behavior === 'deny') return denial(result.message);
    }
    const handling = await screening.handling(call, hook, look);
    if (handling === 'pass') {
      if (screening.isAuto)
        autoVerdicts.leftToReviewer(item, plain.content, subagent ? nameOf(subagent) : null);
      return {};
    }
    // A command inside a skill cannot be left to Claude Code to ask about.
    const isOrdinary = hook.hook_event_name === 'PreToolUse';
    if (handling === 'ask' && isOrdinary) return { permissionDecision: 'ask' };

    const request = translateToolRequest({
      ...call,
      grounds: {},
      isAskedByRule: (await look()).mayAsk(call),
    });
    const standing = { ...this.standingOf(call, request), ...(!isOrdinary && { isFixed: true }) };
    const result = await this.askAbout(call, request, { ...asker, ...standing });
    if (result.behavior === 'deny') return denial(result.message);
    if (!isOrdinary) {
      await modes.sandbox.prepare(item, call);
      return {};
    }
    const edited = editOf(call, result)?.input;
    this.approved.set(item, { input: edited ?? call.input, extras: request.content.extras, result });
    // A hook may yet deny it, or approve it first, and must then not bring back what was edited away.
    return { permissionDecision: 'ask', updatedInput: edited };
  }

  readonly canUseTool: CanUseTool = async (tool, input, grounds) => {
    const { toolUseID: item, agentID: subagent, signal } = grounds;
    const { cwd, hooksBegun } = this.latest.get(subagent) ?? { cwd: this.around.cwd, hooksBegun: 0 };
    if (grounds.autoModeUnchecked) await this.around.onUnreviewed();
    const [call, inForce] = await Promise.all([this.withSide({ tool, input, cwd }), this.around.look()]);
    const isAskedByRule = commandOf(call) !== null && inForce.mayAsk(call);
    const request = translateToolRequest({ ...call, grounds, isAskedByRule });

    const earlier = this.approved.get(item);
    this.approved.delete(item);
    const wasApproved =
      earlier &&
      isDeepStrictEqual(earlier.input, input) &&
      request.content.extras.every((extra) => earlier.extras.includes(extra));
    const result = wasApproved
      ? earlier.result
      : await this.askAbout(call, request, { subagent, signal, item, ...this.standingOf(call, request) });
    if (result.behavior === 'allow' && call.sandbox === 'inside') {
      for (const host of listedHostRequests(call)) {
        const reply = await this.ask(host, { subagent, signal });
        if (reply.behavior === 'deny') return reply;
      }
    }
    const { modes } = this.around;
    if (result.behavior === 'allow' && request.content.kind === 'domain')
      modes.sandbox.noteApproved(request.content.domain, modes.mode);
    const mayBeDenied =
      ['command', 'edit', 'tool'].includes(request.content.kind) &&
      inForce.hooksFor('PermissionRequest', tool).length > 0;
    if (result.behavior === 'allow' && mayBeDenied)
      await this.around.hookRuns.untilDecided(hooksBegun, signal);
    if (result.behavior === 'allow' && commandOf(call) !== null)
      await modes.sandbox.prepare(item, await this.asApproved(call, result));
    return result;
  };

  readonly onElicitation = (request: ElicitationRequest, { signal }: { signal: AbortSignal }) =>
    this.ask(translateForm(request), { subagent: undefined, signal });

  /** An edit is held against the person's deny rules, and asked about again if it would take the command out of the sandbox. */
  private async askAbout(
    call: Call,
    request: Translated<PermissionResult>,
    asker: Asker,
  ): Promise<PermissionResult> {
    const result = await this.ask(request, asker);
    const edited = await this.asApproved(call, result);
    if (edited === call) return result;
    const rule = (await this.around.look()).denyRuleFor(edited);
    if (rule) {
      const text = `The edited command was not run, as your Claude Code settings deny ${rule}.`;
      this.emit({ type: 'warning', text });
      return { behavior: 'deny', message: `${DENIED} Their settings deny ${rule}.` };
    }
    const leaves = call.sandbox === 'inside' && edited.sandbox === 'outside';
    return leaves ? this.askAbout(edited, translateToolRequest({ ...edited, grounds: {} }), asker) : result;
  }

  private async asApproved(call: Call, result: PermissionResult): Promise<Call> {
    const edited = editOf(call, result);
    return edited ? this.withSide(edited) : call;
  }

  private async withSide(call: Call): Promise<Call> {
    const { modes, sandboxState } = this.around;
    if (!modes.confines || commandOf(call) === null) return call;
    const wasLocked = modes.sandbox.lock.isHeld;
    const state = await sandboxState();
    // The lock may be lifted before the command runs.
    const mayLeave = state.unsandboxed_fallback || wasLocked || modes.sandbox.lock.isHeld;
    return { ...call, sandbox: sideOf(call, { ...state, unsandboxed_fallback: mayLeave }) };
  }

  private standingOf(call: Call, { content }: Translated<unknown>): Partial<Asker> {
    const { modes, screening, profile } = this.around;
    if (isDelegationCall(profile, content)) return { withinMode: true };
    // The person's own sandbox asks about a new host in every mode.
    if (content.kind === 'domain' && !modes.confines) return { askedByRule: true };
    const passes = call.sandbox === 'inside' && content.extras.length === 0 && screening.passesInPlan(call);
    return passes ? { withinMode: true } : {};
  }

  private async ask<Reply>({ content, respond }: Translated<Reply>, { subagent, signal, ...place }: Asker) {
    // The SDK calls back ahead of the output that it read just before, which may announce the sub-agent.
    await setImmediate();
    if (signal.aborted) return respond({ type: 'deny' });
    const key = randomUUID();
    const decision = await new Promise<Decision>((resolve) => {
      const finish = (decided: Decision) => {
        this.waiting.delete(key);
        signal.removeEventListener('abort', withdraw);
        resolve(decided);
      };
      const withdraw = () => {
        finish({ type: 'deny' });
        this.emit({ type: 'request-closed', key });
      };
      this.waiting.set(key, finish);
      signal.addEventListener('abort', withdraw);
      const name = subagent ? this.around.nameOf(subagent) : null;
      this.emit({ type: 'request', request: { key, ...place, content, subagent: name, blocking: true } });
    });
    return respond(decision);
  }
}

function editOf(call: Call, result: PermissionResult): Call | undefined {
  const input = result.behavior === 'allow' && result.updatedInput;
  return input && commandOf({ ...call, input }) !== commandOf(call) ? { ...call, input } : undefined;
}

export function denial(reason: string): HookDecision {
  return { permissionDecision: 'deny', permissionDecisionReason: reason };
}
