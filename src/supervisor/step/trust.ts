/** A repository's own hooks and settings load only once the person has trusted it. They are asked once. */
import type { Request } from '../../model/request.ts';
import type { Step } from './step.ts';
import type { Trust } from './surroundings.ts';

const PREFIX = 'trust:';

export function trustKey(agent: string, place: string): string {
  return `${PREFIX}${agent}:${place}`;
}

export function isAboutTrust({ key }: Request): boolean {
  return key.startsWith(PREFIX);
}

/** Whether the repository is trusted, or null while the inbox holds that question. */
export function trustOrAsk(step: Step): boolean | null {
  if (step.requests.some(isAboutTrust)) return null;
  const trust = step.around.setup().trust();
  if (trust.untrusted.length === 0 || trust.earlier === 'approved') return true;
  if (trust.earlier) return false;
  askTrust(step, trust);
  return null;
}

/** The way to take a denial back: resuming a stopped or failed session asks anew. */
export function reconsiderTrust(step: Step): void {
  const trust = step.around.setup().trust();
  if (trust.untrusted.length > 0 && trust.earlier === 'denied' && !step.requests.some(isAboutTrust))
    askTrust(step, trust);
}

function askTrust(step: Step, { place, untrusted }: Trust): void {
  const { agent } = step.session;
  const content = {
    kind: 'permission' as const,
    permissions: [`trust ${place}, and load its own settings`, ...untrusted],
    reason: `They can run commands as you. If you deny this, ${agent} works there without them, or not at all if it cannot.`,
    extras: [],
  };
  step.openRequest(
    step.newRequest({ key: trustKey(agent, place), content, subagent: null, blocking: false }),
  );
}
