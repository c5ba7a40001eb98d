import { inEveryCheckout } from '../../git/layout.ts';
import type { Session } from '../../model/session.ts';
import type { Environment } from '../../system/environment.ts';
import { realPath } from '../../system/real-path.ts';
import type { AgentCatalog } from '../profiles/catalog.ts';
import type { Origin } from '../step/surroundings.ts';

export type Asker = Pick<Session, 'id' | 'cwd' | 'environment'>;

export interface Places {
  ownDirectories: string[];
  catalog: AgentCatalog;
  environment: Environment;
}

/** Where a session's requests come from, as the disk stands now. */
export function originOf({ id, cwd, environment }: Asker, places: Places): Origin {
  const homes = [places.environment, { ...places.environment, ...environment }].flatMap((each) =>
    places.catalog.homes(each),
  );
  const agentHomes = [...new Set(homes)].flatMap((home) => (home.startsWith('/') && realPath(home)) || []);
  const copies = new Map<string, string[]>();
  return {
    session: id,
    dir: realPath(cwd) ?? cwd,
    guardedPlaces: [...places.ownDirectories, ...agentHomes],
    realPath,
    inEveryCheckout(path) {
      // It reads the disk, and is asked once for each grant.
      const known = copies.get(path) ?? inEveryCheckout(path);
      copies.set(path, known);
      return known;
    },
  };
}
