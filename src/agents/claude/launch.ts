import type { Options } from '@anthropic-ai/claude-agent-sdk';
import type { OpenOptions } from '../contract.ts';
import { isHeldAside } from '../stored-items.ts';
import { mayLoadOwnSettings } from './trust.ts';

/** What holds for the life of a process. What can change between turns is applied once it runs. */
export function launchOptions(executable: string, options: OpenOptions): Options {
  const { cwd, environment, settings, profile } = options;
  const servers = Object.entries(profile.mcp ?? {}).map(
    ([name, server]) => [name, 'url' in server ? { type: 'http' as const, ...server } : server] as const,
  );
  return {
    pathToClaudeCodeExecutable: executable,
    cwd,
    env: { ...environment, CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1' },
    model: settings.model,
    persistSession: !isHeldAside(options.name),
    maxBudgetUsd: options.spendCapUsd,
    // Left out, it could be `auto`, in which a classifier approves.
    permissionMode: 'default',
    // Left out, the prompt would not be Claude Code's.
    systemPrompt: { type: 'preset', preset: 'claude_code', append: profile.instructions, snapshot: false },
    settingSources: mayLoadOwnSettings(options) ? ['user', 'project', 'local'] : ['user'],
    settings: {
      disableAutoMode: 'disable',
      useAutoModeDuringPlan: false,
      fastMode: profile.tier === undefined ? undefined : profile.tier === 'fast',
      autoCompactWindow: profile.contextWindow,
    },
    settingsDelivery: 'initialize',
    mcpServers: Object.fromEntries(servers),
    disallowedTools: profile.forbidTools?.map((tool) => tool.replace(/^([\w-]+)\.([\w-]+)$/, 'mcp__$1__$2')),
    includePartialMessages: true,
    forwardSubagentText: true,
    extraArgs: { 'replay-user-messages': null },
  };
}
