/** The short stretches of the stories at which a kill of the supervisor is aimed, as chance would seldom hit them. */
import type { SessionRecord } from '../../src/model/overview.ts';
import type { Session } from '../../src/model/session.ts';

const SIGNS: Record<string, (session: Session) => unknown> = {
  'preparing a rewind': ({ rewinding }) => rewinding === 'preparing',
  'writing a rewind': ({ rewinding }) => rewinding === 'writing',
  'building a landing': ({ landing }) => landing?.phase === 'building',
  checking: ({ landing }) => landing?.phase === 'checking',
  'moving main': ({ landing }) => landing?.phase === 'moving',
  tidying: ({ landing }) => landing?.phase === 'tidying',
  'starting a task or child': ({ task, state }) => task && state === 'starting',
  "taking in a child's result": ({ children, turn }) => children?.incoming.length && !turn,
};

export const MOMENTS = Object.keys(SIGNS);

export function momentsOf(records: SessionRecord[]): string[] {
  return MOMENTS.filter((moment) => records.some(({ session }) => SIGNS[moment](session)));
}
