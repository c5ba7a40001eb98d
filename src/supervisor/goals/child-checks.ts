/** A child's checks are an agent's text, so they run only where that agent could have run them unasked. */
import type { Mode } from '../../model/session.ts';
import { judgeByDenials } from '../grants/policy/judge.ts';
import type { LiveSession } from '../runtime/live-session.ts';

interface Confinement extends Partial<Pick<Mode, 'access' | 'approvals'>> {
  sandboxed: boolean;
}

/** Why the command may not run, if so. It is held to the deny grants of `live`. */
export function whyCheckIsForbidden(
  command: string,
  { access, approvals, sandboxed }: Confinement,
  live: LiveSession,
): string | null {
  if (approvals === 'strict') return 'the person is to be asked about each command, and a check asks nobody';
  if (!sandboxed && access !== 'full') return 'there is no sandbox to run it in';
  const content = { kind: 'command', command, cwd: live.record.session.cwd, reason: null } as const;
  const denial = judgeByDenials({ ...content, extras: [] }, live.origin(), live.services.grants.snapshot());
  return denial && 'a deny grant forbids it';
}
