/** Makes Claude Code ask, and keeps each of its requests waiting until the supervisor answers. */
import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { HookInput, HookJSONOutput, Options, PermissionResult } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
import type { Decision } from '../../model/decision.ts';
import type { Emit } from '../contract.ts';
import type { Modes } from './modes.ts';
import { type Translated, translateForm, translateToolRequest } from './requests.ts';

/** The longest that a timer can run, which is some 24 days. */
export const HOOK_WAIT_SECONDS = 2_147_000;

const Input = z.record(z.string(), z.unknown()).catch({});

interface Surroundings {
  cwd: string;
  modes: Pick<Modes, 'mustAsk' | 'hasOwnApprover'>;
  nameOf(subagent: string): string;
}

export class Asking {
  private readonly waiting = new Map<string, (decision: Decision) => void>();
  /** Where the shell of each sub-agent is, and under `undefined` the session's own. Only hooks are told. */
  private readonly directories = new Map<string | undefined, string>();

  constructor(
    private readonly around: Surroundings,
    private readonly emit: Emit,
  ) {}

  get openRequests(): string[] {
    return [...this.waiting.keys()];
  }

  get callbacks(): Options {
    return {
      canUseTool: (tool, input, grounds) =>
        this.askAboutTool({ id: grounds.toolUseID, tool, input }, grounds.agentID, grounds.signal, grounds),
      onElicitation: (request, { signal }) => this.ask(translateForm(request), undefined, signal),
      hooks: {
        PreToolUse: [
          {
            hooks: [(input, _, { signal }) => this.beforeTool(input, signal)],
            timeout: HOOK_WAIT_SECONDS,
            // Claude Code goes on with its turn after a crash of the supervisor.
            onFailure: 'block',
          },
        ],
      },
    };
  }

  answer(key: string, decision: Decision): void {
    this.waiting.get(key)?.(decision);
  }

  /** A hook's `ask` outranks allow rules, in sub-agents too, and leaves deny rules in force. */
  private async beforeTool(hook: HookInput, signal: AbortSignal): Promise<HookJSONOutput> {
    if (hook.hook_event_name !== 'PreToolUse') return {};
    const { tool_name: tool, agent_id: subagent, hook_event_name: hookEventName } = hook;
    const input = Input.parse(hook.tool_input);
    const { modes } = this.around;
    this.directories.set(subagent, hook.cwd);
    if (!modes.mustAsk(tool, input, hook.permission_mode)) return {};
    if (!modes.hasOwnApprover) return { hookSpecificOutput: { hookEventName, permissionDecision: 'ask' } };

    // That approver would answer an ordinary request before the person could.
    const result = await this.askAboutTool({ id: hook.tool_use_id, tool, input }, subagent, signal, {});
    const permissionDecisionReason = result.behavior === 'deny' ? result.message : undefined;
    return {
      hookSpecificOutput: { hookEventName, permissionDecision: result.behavior, permissionDecisionReason },
    };
  }

  private askAboutTool(
    { id, tool, input }: { id: string; tool: string; input: Record<string, unknown> },
    subagent: string | undefined,
    signal: AbortSignal,
    grounds: unknown,
  ): Promise<PermissionResult> {
    const cwd = this.directories.get(subagent) ?? this.around.cwd;
    return this.ask(translateToolRequest({ tool, input, cwd, grounds }), subagent, signal, id);
  }

  private async ask<Reply>(
    { content, respond }: Translated<Reply>,
    subagent: string | undefined,
    signal: AbortSignal,
    item?: string,
  ) {
    // The SDK calls back ahead of the output that it read just before, which may announce the sub-agent.
    await setImmediate();
    if (signal.aborted) return respond({ type: 'deny' });
    const key = randomUUID();
    const decision = await new Promise<Decision>((resolve) => {
      const settle = (decided: Decision) => {
        this.waiting.delete(key);
        signal.removeEventListener('abort', withdraw);
        resolve(decided);
      };
      const withdraw = () => {
        settle({ type: 'deny' });
        this.emit({ type: 'request-closed', key });
      };
      this.waiting.set(key, settle);
      signal.addEventListener('abort', withdraw);
      const name = subagent ? this.around.nameOf(subagent) : null;
      this.emit({ type: 'request', request: { key, item, content, subagent: name, blocking: true } });
    });
    return respond(decision);
  }
}
