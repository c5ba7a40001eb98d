/** What a session hands on to another agent that goes on with its work. That never gets more access. */
import { canConfine } from '../../model/capabilities.ts';
import { Problem } from '../../model/problem.ts';
import { Access, type Mode, modeFrom, type Session, type Settings } from '../../model/session.ts';
import type { Choice } from '../profiles/choice.ts';
import type { LiveSession } from '../runtime/live-session.ts';

/** A task and children stay with their session. Handed off, the task would wait for ever, and a result wake the wrong agent. */
export function checkMayHandOff({ name, task, children, link }: Session): void {
  if (task && !task.isOver) {
    const key = `${task.backlog}/${task.id}`;
    throw new Problem(
      'conflict',
      `${name} works on the task ${key}, which cannot follow it to another session. End that first with \`reeve backlog cancel ${key}\`: its work stays. A profile's \`fallback\` hands tasks over by itself.`,
    );
  }
  if (children?.awaited.length && !children.halted && link !== 'stopped')
    throw new Problem(
      'conflict',
      `${name} has children at work, and their results go only to it. Wait for them, or end them with \`reeve stop ${name}\`.`,
    );
}

/** Where that agent lacks a means, the person is asked instead. */
export async function settingsHandedOn(
  live: LiveSession,
  { agent: { capabilities } }: Choice,
): Promise<Settings> {
  const { mode: reported, applied, settings } = live.record.session;
  const mode = reported ?? (await expectedMode(live));
  // A change of its settings may still wait for the end of a turn.
  const access = Access.options.find((each) => each === mode.access || each === settings.access);
  const { approvals, network } = mode;
  return {
    access,
    approvals: approvals === 'auto' && !capabilities.autoApprovals ? 'ask' : approvals,
    network: access === mode.access ? network && (settings.network ?? true) : Boolean(settings.network),
    addDirs: access === 'read-only' ? [] : mode.addDirs,
    ...((applied?.settings ?? settings).sandbox && canConfine(capabilities) && { sandbox: true }),
  };
}

/** Of an import or a fork whose agent has not yet run. */
async function expectedMode(live: LiveSession): Promise<Mode> {
  const { session } = live.record;
  const { agent, profile, defaults } = live.services.catalog.choiceOf(session);
  const installation = { environment: live.environment(), executable: profile.executable };
  const own = await agent.ownSettings?.(installation, session.cwd);
  return modeFrom({ ...own, ...defaults, ...session.settings }, '');
}
