import { inEveryCheckout, layoutOf } from '../../git/layout.ts';
import type { Session } from '../../model/session.ts';
import type { Environment } from '../../system/environment.ts';
import { digestOf, entriesIn } from '../../system/files.ts';
import { realPath } from '../../system/real-path.ts';
import type { AgentCatalog } from '../profiles/catalog.ts';
import type { Origin } from '../step/surroundings.ts';

export type Asker = Pick<Session, 'id' | 'cwd' | 'repo' | 'environment' | 'parent'>;

export interface Places {
  ownDirectories: string[];
  catalog: AgentCatalog;
  environment: Environment;
}

/** Where a session's requests come from, as the disk stands now. */
export function originOf({ id, cwd, repo, environment, parent }: Asker, places: Places): Origin {
  const homes = [places.environment, { ...places.environment, ...environment }].flatMap((each) =>
    places.catalog.homes(each),
  );
  const agentHomes = [...new Set(homes)].flatMap((home) => (home.startsWith('/') && realPath(home)) || []);
  const copies = new Map<string, string[]>();
  const dir = realPath(cwd) ?? cwd;
  const { main, root } = layoutOf(dir) ?? { main: dir, root: dir };
  return {
    session: id,
    parent,
    dir,
    firstRepo: repo ?? main,
    // A command can delete or rewrite its own `.git`, and so seem to be in the repository around it, or in any other.
    repo: repo === undefined || repo === main ? main : null,
    root,
    guardedPlaces: [...places.ownDirectories, ...agentHomes],
    home: places.environment.HOME,
    hasCdPath: Boolean(places.environment.CDPATH),
    realPath,
    entriesIn,
    digestOf,
    inEveryCheckout(path) {
      // It reads the disk, and is asked once for each grant.
      const known = copies.get(path) ?? inEveryCheckout(path);
      copies.set(path, known);
      return known;
    },
  };
}
