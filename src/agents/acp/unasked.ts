import type { SessionNotification } from '@agentclientprotocol/sdk';
import type { AgentEvent } from '../contract.ts';

const CHANGING = new Set(['execute', 'edit', 'delete', 'move']);

/** Notices a command or an edit that the agent carried out without asking, which nothing in the protocol prevents. */
export class UnaskedWork {
  /** The mode or a deny grant counts on being asked. */
  matters = false;
  private readonly changing = new Set<string>();
  private readonly asked = new Set<string>();

  noteRequest(sessionId: string, toolCallId: string): void {
    this.asked.add(`${sessionId} ${toolCallId}`);
  }

  /** Whether this update completes such a call. */
  isShownBy({ sessionId, update }: SessionNotification): boolean {
    if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') return false;
    const call = `${sessionId} ${update.toolCallId}`;
    if (CHANGING.has(update.kind ?? '')) this.changing.add(call);
    if (update.status !== 'completed' && update.status !== 'failed') return false;
    return (
      this.changing.delete(call) && !this.asked.has(call) && update.status === 'completed' && this.matters
    );
  }
}

export function unaskedWarning(name: string): AgentEvent {
  const text = `${name} ran a command or changed a file without asking, which neither the session's access nor a deny grant can prevent. Check its own settings, and the repository's.`;
  return { type: 'warning', text };
}
