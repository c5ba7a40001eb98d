/** A directory's own hooks and settings load only once the person has trusted it. They are asked once. */
import type { Request } from '../../model/request.ts';
import type { Session } from '../../model/session.ts';
import type { Step } from './step.ts';

const PREFIX = 'trust:';

export function trustKey({ agent, cwd }: Session): string {
  return `${PREFIX}${agent}:${cwd}`;
}

export function isAboutTrust({ key }: Request): boolean {
  return key.startsWith(PREFIX);
}

/** Returns whether the agent may be started now. If not, the inbox holds the question. */
export function settleTrust(step: Step): boolean {
  if (step.requests.some(isAboutTrust)) return false;
  const settings = step.around.setup().trustToAsk();
  if (settings.length === 0) return true;
  const { agent, cwd } = step.session;
  const content = {
    kind: 'permission' as const,
    permissions: [`trust ${cwd}, and load its own settings`, ...settings],
    reason: `They can run commands as you. If you deny this, ${agent} works there without them.`,
    extras: [],
  };
  step.openRequest(
    step.newRequest({ key: trustKey(step.session), content, subagent: null, blocking: false }),
  );
  return false;
}
