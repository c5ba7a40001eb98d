/** What Claude Code says of its sandbox. Its settings alone would not tell whether that has started. */
import { z } from 'zod';
import { type Call, commandOf } from './formats/tools.ts';
import type { ClaudeProcess } from './process.ts';
import { mayMatch } from './rules.ts';

const SandboxState = z.object({
  enabled: z.boolean(),
  unavailable_reason: z.string().optional(),
  /** A command may ask to leave. Otherwise its wish is ignored. */
  unsandboxed_fallback: z.boolean(),
  excluded_commands: z.array(z.string()),
});
export type SandboxState = z.infer<typeof SandboxState>;

const UNKNOWN: SandboxState = {
  enabled: false,
  unavailable_reason: 'this version does not say whether it has; run `claude update`',
  unsandboxed_fallback: true,
  excluded_commands: [],
};

export function readSandboxState(claude: ClaudeProcess): Promise<SandboxState> {
  return claude
    .call((query) => query.getSandboxDialog())
    .then(SandboxState.parse)
    .catch(() => UNKNOWN);
}

/** No setting takes an entry out of `excludedCommands`, so whatever one may name counts as leaving. */
export function sideOf(call: Call, state: SandboxState): 'inside' | 'outside' {
  const asksToLeave = state.unsandboxed_fallback && Boolean(call.input.dangerouslyDisableSandbox);
  const line = { ...call, tool: 'Bash', input: { command: commandOf(call) } };
  const isExcluded = state.excluded_commands.some((pattern) => mayMatch(`Bash(${pattern})`, line));
  return !state.enabled || asksToLeave || isExcluded || call.tool === 'PowerShell' ? 'outside' : 'inside';
}
