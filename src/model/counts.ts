import type { SessionState } from './session.ts';

/** Sessions by state, without archived ones, and open requests. This file loads nothing, so that `reeve status` stays quick. */
export interface Counts {
  needsYou: number;
  working: number;
  failed: number;
  idle: number;
  stopped: number;
  requests: number;
}

export interface Counted {
  session: { state: SessionState; archived?: boolean };
  requests: unknown[];
}

export function countsOf({ records }: { records: Counted[] }): Counts {
  const inState = (...states: SessionState[]) =>
    records.filter(({ session }) => !session.archived && states.includes(session.state)).length;
  return {
    needsYou: inState('needs-you'),
    working: inState('working', 'starting'),
    failed: inState('failed'),
    idle: inState('idle'),
    stopped: inState('stopped'),
    requests: records.reduce((sum, { requests }) => sum + requests.length, 0),
  };
}
