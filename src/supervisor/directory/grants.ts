import { existsSync } from 'node:fs';
import { type Grant, grantState } from '../../model/grant.ts';
import type { Session } from '../../model/session.ts';
import { isAtOrInside, realPath } from '../../system/real-path.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { type Destination, renamed } from './destination.ts';

/**
 * A session's own denials go wherever it goes, and what it was allowed only with a renamed folder. The denials of
 * a folder that was renamed become its own, or the renaming would lift them.
 */
export function moveGrants({ grants, options }: Supervisor, session: Session, to: Destination): void {
  const dir = realPath(to.cwd) ?? to.cwd;
  const { id, cwd, repo = cwd } = session;
  const active = grants.all.filter((grant) => grantState(grant, options.clock.now()) === 'active');
  const own = active.filter((grant) => grant.session === id && grant.dir !== dir);
  const copy = ({ repo: _, ...grant }: Grant, place: string): Grant => ({
    ...grant,
    id: options.newId(),
    session: id,
    dir: place,
    file: null,
    pins: grant.pins.map((pin) => ({ ...pin, path: renamed(pin.path, grant.dir, place) })),
  });
  const root = to.work?.root ?? dir;
  const isOrphaned = (grant: Grant) =>
    grant.deny &&
    grant.session === null &&
    to.repo !== repo &&
    !existsSync(grant.dir) &&
    (isAtOrInside(cwd, grant.dir) || isAtOrInside(repo, grant.dir));
  grants.add([
    ...own.filter(({ deny }) => deny || to.isSameFolder).map((grant) => copy(grant, dir)),
    ...active.filter(isOrphaned).map((grant) => copy(grant, grant.dir === cwd ? dir : root)),
  ]);
  // An old denial still guards the old folder, while there is one.
  const ended = own.filter((grant) => !grant.deny || !existsSync(grant.dir));
  grants.revoke((grant) => ended.includes(grant), `its session moved to ${to.cwd}`);
}
