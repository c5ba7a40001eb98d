/** What the model reads. Every answer repeats that results come by themselves, as a model that doubts it polls. */
import type { Result } from '../api/methods.ts';
import { hasEnded } from '../model/backlog.ts';
import type { Child } from '../model/delegation.ts';
import type { DelegationTool } from '../model/delegation-tools.ts';

const END_YOUR_TURN =
  'Do not wait, sleep or poll: go on with other work, or end your turn. A result cannot reach you before your turn ends, and it starts your next one.';

export const DESCRIPTIONS: Record<DelegationTool, string> = {
  delegate: [
    'Hand a task to a child: another coding agent, of any vendor, which works beside you in a copy of your files as they are when it starts, with no more access than you have. Returns at once. Call it once for each task; those over the limit wait their turn.',
    'When the child is done, its answer, evidence and branch come to you as a new message, by themselves and exactly once, and by then its changes are in your files, uncommitted. A failure or a conflict is reported the same way. Give children different files to change.',
    END_YOUR_TURN,
  ].join('\n'),
  send_to_child:
    'Send a child a correction or a further instruction. One that has ended goes on with it. Returns at once, and its next result comes to you as a new message, by itself.',
  list_children:
    'See how your children stand, how many more you may have, and which agents and profiles you can delegate to. Not for waiting: it never returns a result, as those come to you as new messages once you end your turn.',
  cancel_child: 'Stop a child whose work you no longer want. Its changes stay on its branch.',
};

export function delegated(child: Child): string {
  return `Delegated. ${lineOf(child)}\nIts result will come to you as a new message. ${END_YOUR_TURN}`;
}

export function sent(child: string): string {
  return `Sent to ${child}. Its result will come to you as a new message. ${END_YOUR_TURN}`;
}

export function standing({ children, parallel, left, agents }: Result<'child/list'>): string {
  return [
    ...(children.length > 0 ? children.map(lineOf) : ['You have no children.']),
    `${parallel} may work at once, and you may delegate ${left} more. Agents and profiles: ${agents.join(', ')}.`,
    ...(children.every(hasEnded) ? [] : [`Results come to you as new messages. ${END_YOUR_TURN}`]),
  ].join('\n');
}

function lineOf({ id, agent, state, reason, activity, branch }: Child): string {
  const detail = (reason ?? activity)?.replace(/\s+/g, ' ');
  // To a model, "you" is itself.
  const words = state === 'needs-you' ? 'waiting for the user' : state;
  return `${id}${agent ? ` (${agent})` : ''}: ${words}${branch ? `, on ${branch}` : ''}${detail ? `. ${detail}` : ''}`;
}
