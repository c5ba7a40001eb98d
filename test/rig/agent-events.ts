/** Events for a puppet agent to emit. The benchmark imports them too, so tsc holds them to the contract. */
import type { AgentEvent } from '../../src/agents/contract.ts';
import type { RequestContent } from '../../src/model/request.ts';

export const OPENED = {
  type: 'opened',
  turn: null,
  openRequests: [],
  hasBackgroundWork: false,
} satisfies AgentEvent;
export const STARTED = { type: 'turn-started' } satisfies AgentEvent;
export const COMPLETED = { type: 'turn-ended', outcome: { status: 'completed' } } satisfies AgentEvent;

export function asks(content: Partial<RequestContent>, key = 'k') {
  return {
    type: 'request',
    request: { key, subagent: null, blocking: true, content: { reason: null, extras: [], ...content } },
  };
}
export const runs = (command: string, key?: string) => asks({ kind: 'command', command, cwd: '/' }, key);
