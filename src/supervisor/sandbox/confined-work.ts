/** When a session's confined commands may be running, and where they write. */
import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import type { Session } from '../../model/session.ts';

/** None unless a sandbox confines its commands and lets them write. That may be the sandbox of the agent's own settings. */
export function confinedDirectories({ cwd, mode, elsewhere }: Session): string[] {
  return mode?.sandboxed && mode.access === 'workspace' && !elsewhere ? [cwd, ...mode.addDirs] : [];
}

/** Whether it has Reeve's own limits. */
export function hasBoundary(session: Session): boolean {
  return Boolean(session.applied?.settings.sandbox) && confinedDirectories(session).length > 0;
}

export function mayRunCommands(session: Session): boolean {
  return busyWith({ session }, ...AGENT_WORK, 'background') !== undefined || isChecking(session);
}

export function isChecking({ goal }: Session): boolean {
  return goal?.state === 'active' && goal.phase.type === 'checks';
}
