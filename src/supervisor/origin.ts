import type { Origin } from '../grants/parts.ts';
import type { Session } from '../model/session.ts';
import { realPath } from '../system/real-path.ts';

export type Asker = Pick<Session, 'id' | 'cwd' | 'environment'>;

/** Where a session's requests come from, as the disk stands now. */
export function originOf({ id, cwd, environment }: Asker, ownPlaces: string[]): Origin {
  // The other stored variables each name a folder of the agent's own settings.
  const { PATH: _path, HOME: _home, ...agentHomes } = environment;
  const guardedPlaces = [
    ...ownPlaces,
    ...Object.values(agentHomes).flatMap((home) => (home.startsWith('/') && realPath(home)) || []),
  ];
  return { session: id, dir: realPath(cwd) ?? cwd, guardedPlaces, realPath };
}
