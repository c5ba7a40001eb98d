import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Options } from '@anthropic-ai/claude-agent-sdk';
import { inMainCheckout } from '../../git/layout.ts';
import type { Profile } from '../../model/profile.ts';
import type { OpenOptions } from '../contract.ts';
import { WITHHELD_TOOLS } from './formats/tools.ts';
import type { Guards } from './guards.ts';
import { instructionsLeftBehind, MAIN_CHECKOUT } from './left-behind.ts';
import { localServers, serversOfProfile } from './mcp.ts';
import { overlayFor } from './overlay.ts';
import type { SettingsStack } from './restrictions.ts';
import type { Fields } from './settings-files.ts';
import { STORED_JOBS } from './wake-ups.ts';

const USUAL_WINDOW = 200_000;
const SUMMARY_TOKENS = 20_000;

/** What holds for the life of a process. What can change between turns is applied once it runs. */
export function launchOptions(
  executable: string,
  options: OpenOptions,
  stack: SettingsStack,
  guards: Guards,
): Options {
  const { cwd, environment, settings, profile } = options;
  const { isLoaded } = stack;
  const { isSideCall = false } = options;
  const hooks = guards.hooksFor(stack, isSideCall);
  const twin = JSON.stringify(hooks).includes(MAIN_CHECKOUT) && inMainCheckout(cwd);
  const instructions = [...(isLoaded ? instructionsLeftBehind(stack) : []), profile.instructions];
  const forbidden = profile.forbidTools?.map((tool) => tool.replace(/^([\w-]+)\.([\w-]+)$/, 'mcp__$1__$2'));
  // Claude Code runs the jobs that are stored in a directory whether or not it loads its settings.
  const mayNotSchedule = isSideCall || (!isLoaded && existsSync(join(cwd, STORED_JOBS)));
  const overlay: Fields = { ...overlayFor(stack, settings.sandbox), hooks };
  const compaction = compactionOf(profile);
  return {
    pathToClaudeCodeExecutable: executable,
    cwd,
    env: {
      ...environment,
      CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1',
      ...(mayNotSchedule && { CLAUDE_CODE_DISABLE_CRON: '1' }),
      ...(compaction && { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: String(compaction.percent) }),
      ...(twin && { [MAIN_CHECKOUT]: twin }),
    },
    model: settings.model,
    persistSession: !isSideCall,
    maxBudgetUsd: options.spendCapUsd,
    outputFormat: options.schema && { type: 'json_schema', schema: options.schema },
    // Left out, it could be `auto`, in which a classifier approves.
    permissionMode: 'default',
    askWhenAutoModeCannotCheck: true,
    // Left out, the prompt would not be Claude Code's.
    systemPrompt: {
      type: 'preset',
      preset: 'claude_code',
      append: instructions.filter(Boolean).join('\n\n') || undefined,
      snapshot: false,
    },
    settingSources: isLoaded ? ['user', 'project', 'local'] : ['user'],
    settings: {
      ...overlay,
      useAutoModeDuringPlan: false,
      fastMode: profile.tier === undefined ? undefined : profile.tier === 'fast',
      autoCompactWindow: compaction?.window ?? profile.contextWindow,
    },
    // Both may hold tokens, and other users can read a command line.
    settingsDelivery: 'initialize',
    mcpServersDelivery: 'initialize',
    mcpServers: {
      ...(options.trusted && !isLoaded && localServers(environment, cwd)),
      ...serversOfProfile(profile),
    },
    disallowedTools: [...WITHHELD_TOOLS, ...(forbidden ?? [])],
    includePartialMessages: true,
    includeHookEvents: true,
    forwardSubagentText: true,
    extraArgs: { 'replay-user-messages': null },
  };
}

/** Claude Code takes its threshold as a share of the window less the room for a summary, so the window must be known. */
function compactionOf({ compactTokens, contextWindow }: Profile) {
  if (!compactTokens) return undefined;
  const window = contextWindow ?? Math.max(USUAL_WINDOW, compactTokens + 2 * SUMMARY_TOKENS);
  return { window, percent: Math.min(100, (100 * compactTokens) / (window - SUMMARY_TOKENS)) };
}

/** What Claude Code has not taken of a profile. `size` is that of its context. */
export function profileWarnings({ tier, contextWindow }: Profile, size: number): string[] {
  const warnings: string[] = [];
  if (tier && !['fast', 'default'].includes(tier))
    warnings.push(
      `Claude Code has no tier "${tier}", so the session goes on with the default tier. Use "fast".`,
    );
  if (contextWindow && contextWindow !== size)
    warnings.push(
      `Claude Code refused a context window of ${contextWindow} tokens, and uses ${size}. Correct the profile.`,
    );
  return warnings;
}
