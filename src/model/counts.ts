import type { Overview } from './overview.ts';
import type { SessionState } from './session.ts';

/** Sessions by state, and open requests. This file loads nothing, so that `reeve status` stays quick. */
export interface Counts {
  needsYou: number;
  working: number;
  failed: number;
  idle: number;
  stopped: number;
  requests: number;
}

export function countsOf({ records }: Overview): Counts {
  const inState = (...states: SessionState[]) =>
    records.filter(({ session }) => states.includes(session.state)).length;
  return {
    needsYou: inState('needs-you'),
    working: inState('working', 'starting'),
    failed: inState('failed'),
    idle: inState('idle'),
    stopped: inState('stopped'),
    requests: records.reduce((sum, { requests }) => sum + requests.length, 0),
  };
}
