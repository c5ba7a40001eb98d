/** A directory's own hooks and settings load only once the person has trusted it. They are asked once. */
import type { Request } from '../../model/request.ts';
import type { Session } from '../../model/session.ts';
import type { Step } from './step.ts';

const PREFIX = 'trust:';

/** A worktree is trusted together with the directory that it was made from. */
export function trustKey({ agent, cwd, worktree }: Session): string {
  return `${PREFIX}${agent}:${worktree ? worktree.source + cwd.slice(worktree.path.length) : cwd}`;
}

export function isAboutTrust({ key }: Request): boolean {
  return key.startsWith(PREFIX);
}

/** Whether the directory is trusted, or null while the inbox holds that question. */
export function settleTrust(step: Step): boolean | null {
  if (step.requests.some(isAboutTrust)) return null;
  const { untrusted, earlier } = step.around.setup().trust();
  if (untrusted.length === 0 || earlier === 'approved') return true;
  if (earlier) return false;
  askTrust(step, untrusted);
  return null;
}

/** The way to take a denial back: resuming a stopped or failed session asks anew. */
export function reconsiderTrust(step: Step): void {
  const { untrusted, earlier } = step.around.setup().trust();
  if (untrusted.length > 0 && earlier === 'denied' && !step.requests.some(isAboutTrust))
    askTrust(step, untrusted);
}

function askTrust(step: Step, settings: string[]): void {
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
}
