/** What a session's mode settles without the person. Whatever it is unsure of, it leaves to them. */
import { isAbsolute } from 'node:path';
import type { Decision } from '../../model/decision.ts';
import type { FileChange } from '../../model/file-change.ts';
import { canBeApproved, type Request } from '../../model/request.ts';
import type { Mode } from '../../model/session.ts';
import { isInside } from '../../system/real-path.ts';
import type { Step } from './step.ts';

/** What is written there runs later, or changes what an agent may do. */
const GUARDED =
  /(^|\/)(\.git|\.claude|\.codex|\.opencode|\.agents|\.mcp\.json|\.claude\.json|opencode\.jsonc?)(\/|$)/i;

export function decisionByMode(step: Step, request: Request): Decision | null {
  const { mode, capabilities } = step.session;
  const isForThePerson = !request.blocking || ['question', 'form', 'plan'].includes(request.kind);
  if (!mode || isForThePerson) return null;
  // An agent with a sandbox asks only about what goes beyond it.
  const mayApprove = capabilities.enforcement === 'asking' && mode.approvals !== 'strict' && !mode.plan;
  if (
    mayApprove &&
    canBeApproved(request) &&
    request.extras.length === 0 &&
    isWithinAccess(step, mode, request)
  ) {
    return { type: 'approve' };
  }
  return mode.approvals === 'never' ? { type: 'deny', reason: 'This session does not allow that.' } : null;
}

function isWithinAccess(step: Step, mode: Mode, request: Request): boolean {
  if (request.kind === 'tool' && request.onlyReadsWeb) return mode.network;
  if (mode.access === 'full') return request.kind !== 'permission';
  if (mode.access === 'read-only' || request.kind !== 'edit' || request.files.length === 0) return false;
  const roots = [step.session.cwd, ...mode.addDirs].flatMap((root) => step.around.realPath(root) ?? []);
  return request.files.flatMap(pathsOf).every((path) => {
    const real = isAbsolute(path) ? step.around.realPath(path) : null;
    if (real === null || step.around.ownDirectories.some((own) => real === own || isInside(real, own)))
      return false;
    return roots.some((root) => isInside(real, root) && !GUARDED.test(real.slice(root.length)));
  });
}

function pathsOf({ path, movedTo }: FileChange): string[] {
  return movedTo === null ? [path] : [path, movedTo];
}
