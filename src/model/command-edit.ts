/** When the person may edit a command before approving it. */
import type { Request } from './request.ts';
import type { Session } from './session.ts';

const INSTEAD = 'Deny it, and name your command in the reason.';

export function whyNotEditable(
  { agent, capabilities, elsewhere }: Pick<Session, 'agent' | 'capabilities' | 'elsewhere'>,
  request: Request,
): string | null {
  if (request.kind !== 'command') return 'Only a command can be edited. Approve this as it is, or deny it.';
  if (elsewhere) return `A watched session takes no edited command. ${INSTEAD}`;
  if (!capabilities.editCommand) return `${agent} takes no edited command. ${INSTEAD}`;
  return request.isFixed ? `${agent} can run this one only as it is. ${INSTEAD}` : null;
}
