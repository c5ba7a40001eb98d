/** Events for a puppet agent to emit. */

export const STARTED = { type: 'turn-started' };
export const COMPLETED = { type: 'turn-ended', outcome: { status: 'completed' } };

export function asks(content, key = 'k') {
  return {
    type: 'request',
    request: { key, subagent: null, blocking: true, content: { reason: null, extras: [], ...content } },
  };
}
export const runs = (command, key) => asks({ kind: 'command', command, cwd: '/' }, key);
