/** Where an agent departs from the protocol, or fills in what that leaves open. */
import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Question } from '../../model/request.ts';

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
  /** Only the request has a call's input, and no update repeats it. */
  tellsInputByRequest?: boolean;
  /** Questions that it puts as a request for permission, and the fields that add their answers to the reply. */
  questions?: {
    askedBy(call: ToolCallUpdate): Question[] | undefined;
    reply(answers: string[][]): object;
  };
  /** Notifications of its own, which it sends if the handshake has `subscription` in its `_meta`. */
  events?: { subscription: object; method: string; update(params: unknown): SessionUpdate | undefined };
  /** What an update stands for in the protocol's own terms. Null drops it. */
  update?(update: SessionUpdate): SessionUpdate | null;
  /** The tokens at a turn's end are those of the process so far, and not of that turn. */
  hasRunningTotal?: boolean;
  /** The tokens of one model call, for an agent that has none at a turn's end. `input` includes what was cached. */
  tokensIn?(update: SessionUpdate): { input: number; output: number } | undefined;
  /** The model's failure, for an agent that tells it as speech and then ends the turn normally. */
  failureIn?(update: SessionUpdate): string | undefined;
  /** A message is in its conversation before the model is called, so the model's failure proves delivery too. */
  keepsUnansweredMessage?: boolean;
  /**
   * The methods around a turn that it begins by itself, as when background work has ended. The request is answered
   * with `accepted`, and the notification at the end has the stop `reason`.
   */
  ownTurns?: { request: string; end: string };
  /** Has it compact. A `compaction_update` may give the size afterwards as `_meta.tokensAfter`. */
  compactCommand?: string;
  /** Names its model when it offers none to choose from. It then takes any. */
  modelVariable?: string;
  /** It drops a turn from its history, with the message, if that is cancelled while the model answers. */
  forgetsCancelledTurn?: boolean;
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
