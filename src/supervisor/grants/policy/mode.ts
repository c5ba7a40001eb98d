/** What a session's mode decides without the person. Whatever it is unsure of, it leaves to them. */

import { isAbsolute } from 'node:path';
import type { Decision } from '../../../model/decision.ts';
import { pathsOf } from '../../../model/file-change.ts';
import { canBeApproved, type Request } from '../../../model/request.ts';
import type { Mode } from '../../../model/session.ts';
import { isUnattended } from '../../../model/session.ts';
import { isInside } from '../../../system/real-path.ts';
import type { Step } from '../../step/step.ts';
import { isGuarded } from './guarded-paths.ts';

export function decisionByMode(step: Step, request: Request): Decision | null {
  const { mode, elsewhere } = step.session;
  const isForThePerson = !request.blocking || ['question', 'form', 'plan'].includes(request.kind);
  if (!mode || isForThePerson || elsewhere) return null;
  if (isAllowed(step, mode, request)) return { type: 'approve' };
  return mode.approvals === 'never' ? { type: 'deny', reason: 'This session does not allow that.' } : null;
}

function isAllowed(step: Step, mode: Mode, request: Request): boolean {
  const sandbox = request.kind === 'command' ? request.sandbox : undefined;
  if (sandbox === 'outside') return false;
  if (request.withinMode) return true;
  if (request.askedByRule || !canBeApproved(request) || request.extras.length > 0) return false;
  // The command that waits for the host has been let through already, also under `strict`.
  if (request.kind === 'domain') return mode.network;
  if (mode.approvals === 'strict' && !isUnattended(step.session)) return false;
  // A plan changes nothing, which only a read-only sandbox makes sure of.
  if (sandbox === 'inside') return !mode.plan || mode.access === 'read-only';
  // An agent with a sandbox of its own asks only about what goes beyond it.
  return (
    step.session.capabilities.enforcement === 'asking' && !mode.plan && isWithinAccess(step, mode, request)
  );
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
