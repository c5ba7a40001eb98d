/** Where an agent departs from the protocol, or fills in what that leaves open. */
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';

export interface Dialect {
  /** Matches the name that it gives in the handshake, so that it is understood however it was started. */
  agentName?: RegExp;
  /** The id of the mode in which it asks before every edit and command. */
  askingMode?: string;
  /**
   * The fields to replace in a tool call, in an update or a request, which has only what has changed.
   * A command belongs in `rawInput` as `CommandInput` has it, and its exit code in `rawOutput.exitCode`.
   */
  call?(call: ToolCallUpdate): Partial<ToolCallUpdate>;
  /** What an update stands for in the protocol's own terms. Null drops it. */
  update?(update: SessionUpdate): SessionUpdate | null;
  /** The tokens at a turn's end are those of the process so far, and not of that turn. */
  hasRunningTotal?: boolean;
  /** The tokens of one model call, for an agent that has none at a turn's end. `input` includes what was cached. */
  tokensIn?(update: SessionUpdate): { input: number; output: number } | undefined;
  /** The model's failure, if that is what the last text of a turn that ended normally is. */
  failureIn?(lastText: string): string | undefined;
  /** Requests of its own that it does well without, so that their refusal needs no notice. */
  optionalMethods?: RegExp;
}

export function translateCall<Call extends ToolCallUpdate>(dialect: Dialect, call: Call): Call {
  return { ...call, ...dialect.call?.(call) };
}

export function translateUpdate(dialect: Dialect, update: SessionUpdate): SessionUpdate | null {
  const isCall = update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update';
  const translated = isCall ? translateCall(dialect, update) : update;
  return dialect.update ? dialect.update(translated) : translated;
}
