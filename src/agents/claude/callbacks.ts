/** Where Claude Code calls back into Reeve, and waits for the answer. */
import type {
  HookCallback,
  HookCallbackMatcher,
  HookJSONOutput,
  Options,
} from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
import type { Emit } from '../contract.ts';
import { type Asking, denial, Input } from './asking.ts';
import { HOOK_WAIT_SECONDS } from './formats/protocol.ts';
import { SHELL_TOOLS, startedItem } from './formats/tools.ts';
import type { Listener } from './listener.ts';
import type { Screening } from './screening.ts';
import { SCHEDULING_TOOLS } from './wake-ups.ts';

const NO_ISOLATION =
  "Sub-agents work in the session's own directory here. Call it again without `isolation`.";
const NO_WORKTREE =
  'A sub-agent wanted a worktree of its own and was refused, as its work would be in no diff. Take `isolation` out of its definition, and start sessions with `--worktree`.';

/** The answer to a command that goes on in the background, or to a monitor. */
const StartedTask = z.union([z.object({ backgroundTaskId: z.string() }), z.object({ taskId: z.string() })]);

interface Parts {
  asking: Asking;
  listener: Listener;
  screening: Screening;
}

export function callbacksFor({ asking, listener, screening }: Parts, emit: Emit): Options {
  const onHook: HookCallback = async (hook, _, { signal }): Promise<HookJSONOutput> => {
    switch (hook.hook_event_name) {
      case 'PreToolUse': {
        const input = Input.parse(hook.tool_input);
        const isIsolated = hook.tool_name === 'Agent' && input.isolation;
        if (hook.tool_name === 'Skill') screening.noteSkill(String(input.skill), hook);
        const verdict = isIsolated ? denial(NO_ISOLATION) : await asking.beforeCall(hook, signal);
        // A stored job would be written into the checkout, and fire in whichever session is open there.
        const isStored = hook.tool_name === 'CronCreate' && input.durable;
        const updatedInput = isStored ? { ...input, durable: false } : verdict.updatedInput;
        return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...verdict, updatedInput } };
      }
      case 'PreSkillShellCommand': {
        screening.noteSkill(hook.command_name, hook);
        const verdict = await asking.beforeCall(hook, signal);
        const use = {
          type: 'tool_use',
          id: hook.tool_use_id,
          name: hook.tool_name,
          input: hook.tool_input,
        } as const;
        const item = startedItem(use, hook.agent_id ?? null, hook.cwd);
        emit({ type: 'item', item: { ...item, status: verdict.permissionDecision ? 'denied' : 'done' } });
        return { hookSpecificOutput: { hookEventName: 'PreSkillShellCommand', ...verdict } };
      }
      case 'UserPromptExpansion':
        screening.noteSkill(hook.command_name, hook);
        return {};
      case 'UserPromptSubmit':
        if (!(await listener.admits(hook.prompt))) return { decision: 'block', reason: 'It was called off.' };
        return {
          hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext: listener.takeTerms() },
        };
      case 'PostToolUse':
        if (SHELL_TOOLS.has(hook.tool_name))
          await listener.modes.sandbox.finish(
            hook.tool_use_id,
            StartedTask.safeParse(hook.tool_response).success,
          );
        else listener.wakeUps.afterTool(hook.tool_name, hook.tool_input, hook.tool_response);
        return {};
      case 'PostToolUseFailure':
        await listener.modes.sandbox.finish(hook.tool_use_id);
        return {};
      case 'Stop':
        listener.wakeUps.replace(hook.session_crons);
        return {};
      // Claude Code makes none once a hook has taken that on.
      case 'WorktreeCreate':
        listener.warn(NO_WORKTREE);
        return {};
      default:
        return {};
    }
  };
  const heard: HookCallbackMatcher[] = [{ hooks: [onHook] }];
  // Claude Code goes on with its turn after a crash of the supervisor.
  const decisive: HookCallbackMatcher[] = [
    { hooks: [onHook], timeout: HOOK_WAIT_SECONDS, onFailure: 'block' },
  ];
  return {
    canUseTool: asking.canUseTool,
    onElicitation: asking.onElicitation,
    hooks: {
      PreToolUse: decisive,
      PreSkillShellCommand: decisive,
      PostToolUse: [{ hooks: [onHook], matcher: [...SCHEDULING_TOOLS, ...SHELL_TOOLS].join('|') }],
      PostToolUseFailure: [{ hooks: [onHook], matcher: [...SHELL_TOOLS].join('|') }],
      UserPromptExpansion: heard,
      UserPromptSubmit: heard,
      Stop: heard,
      WorktreeCreate: heard,
    },
  };
}
