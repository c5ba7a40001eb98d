/** What a session's mode decides without the person. Whatever it is unsure of, it leaves to them. */
import { isAbsolute } from 'node:path';
import type { Decision } from '../../../model/decision.ts';
import { pathsOf } from '../../../model/file-change.ts';
import { canBeApproved, type Request } from '../../../model/request.ts';
import type { Mode } from '../../../model/session.ts';
import { isInside } from '../../../system/real-path.ts';
import type { Step } from '../../step/step.ts';
import { isGuarded } from './guarded-paths.ts';

export function decisionByMode(step: Step, request: Request): Decision | null {
  const { mode, capabilities, elsewhere } = step.session;
  const isForThePerson = !request.blocking || ['question', 'form', 'plan'].includes(request.kind);
  if (!mode || isForThePerson || elsewhere) return null;
  if (request.withinMode) return { type: 'approve' };
  // An agent with a sandbox asks only about what goes beyond it.
  const mayApprove = capabilities.enforcement === 'asking' && mode.approvals !== 'strict' && !mode.plan;
  if (
    mayApprove &&
    !request.askedByRule &&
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
  const { dir, guardedPlaces, realPath } = step.around.origin();
  const roots = [dir, ...mode.addDirs.flatMap((root) => realPath(root) ?? [])];
  return pathsOf(request.files).every((path) => {
    const real = isAbsolute(path) ? realPath(path) : null;
    return (
      real !== null &&
      roots.some(
        (root) => isInside(real, root) && ![real, path].some((form) => isGuarded(form, root, guardedPlaces)),
      )
    );
  });
}
