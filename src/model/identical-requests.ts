/** Which requests of different sessions a person can read as one. Each is still decided by itself. */
import { hostOf } from './host.ts';
import type { Request } from './request.ts';
import { rightsOf } from './request-wording.ts';
import type { Session } from './session.ts';

export type RequestGroup = [Request, ...Request[]];

/**
 * Equal for requests that differ only in who asks, why, and in which working tree of a repository.
 * Null for one that always stands alone.
 */
export function likenessOf(request: Request, session: Session | undefined): string | null {
  // What a dangerous command destroys differs from one working tree to the next.
  if (!session || request.danger) return null;
  const subject = subjectOf(request, session);
  if (!subject) return null;
  const { kind, extras, askedByRule = false } = request;
  const isPlanning = session.mode?.plan ?? false;
  return JSON.stringify([hostOf(session.id), kind, subject, extras, askedByRule, isPlanning]);
}

/** In the order of their first requests. A session that asks twice wants it done twice, so those stay apart. */
export function groupRequests(
  requests: readonly Request[],
  likeness: (request: Request) => string | null,
): RequestGroup[] {
  const groups: RequestGroup[] = [];
  const alike = new Map<string, RequestGroup[]>();
  for (const request of requests) {
    const key = likeness(request);
    const candidates = (key !== null && alike.get(key)) || [];
    const joined = candidates.find((group) => group.every(({ session }) => session !== request.session));
    if (joined) {
      joined.push(request);
      continue;
    }
    const group: RequestGroup = [request];
    groups.push(group);
    if (key !== null) alike.set(key, [...candidates, group]);
  }
  return groups;
}

function subjectOf(request: Request, session: Session): unknown[] | null {
  switch (request.kind) {
    case 'command': {
      const { access, network, addDirs } = session.mode ?? {};
      const confinement = request.sandbox === 'inside' ? [access, network, addDirs] : null;
      return [request.command, placeOf(request.cwd, session), rightsOf(request, session), confinement];
    }
    case 'tool':
      return [request.tool, request.input, placeOf(session.cwd, session)];
    case 'domain':
      return [request.domain, session.work?.repository ?? session.cwd];
    default:
      return null;
  }
}

/** The same for one folder in all working trees of a repository. */
function placeOf(directory: string, { work }: Session): string[] {
  const isInTree =
    work && `${directory}/`.startsWith(`${work.root}/`) && !directory.split('/').includes('..');
  return isInTree ? [work.repository, directory.slice(work.root.length)] : [directory];
}
