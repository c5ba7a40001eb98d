/** A check runs what the agent may have written, so it gets the session's sandbox. */
import { type Mode, modeFrom, type Session } from '../../model/session.ts';
import type { Launch } from '../../system/processes.ts';
import type { LiveSession } from './live-session.ts';

export function hasSandbox({ mode, settings, capabilities }: Session): boolean {
  const { access, sandboxed = false } = mode ?? modeFrom(settings, '');
  if (capabilities.enforcement === 'sandbox') return access !== 'full';
  // One that only the agent's own settings turn on has other limits than a check would get.
  return Boolean(capabilities.optionalSandbox && settings.sandbox) && sandboxed;
}

/** `adapt` is for a check that runs elsewhere than in the session's directory. */
export function confined(launch: Launch, live: LiveSession, adapt = (mode: Mode) => mode): Launch {
  const { session } = live.record;
  const { agent, profile } = live.services.catalog.choiceOf(session);
  if (!agent.inSandbox) throw new Error(`${agent.name} no longer offers a sandbox`);
  const mode = adapt(session.mode ?? modeFrom(session.settings, ''));
  // The person was promised a sandbox, whatever the session has been given since.
  const access = mode.access === 'full' ? 'workspace' : mode.access;
  const { sandbox } = session.applied?.settings ?? session.settings;
  return agent.inSandbox(
    launch,
    { ...mode, access, sandbox, sessionCwd: session.cwd },
    { environment: launch.environment, executable: profile.executable },
  );
}
