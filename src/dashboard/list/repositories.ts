/** The repositories that have sessions: what tells them apart, their names and their order. */

import { hostOf, qualified } from '../../model/host.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { repoOf } from '../../model/repository.ts';
import type { Session } from '../../model/session.ts';
import { keepLast, oncePer } from '../core/memo.ts';

export interface Repository {
  /** Its folder's name, with as much of the path as tells it from the others. Not yet cleaned. */
  name: string;
  /** By machine and name, and never by what its sessions do, so that it stays put. */
  place: number;
}

/** The same path on two machines is two repositories. */
export const repositoryKey = oncePer((session: Session) => qualified(hostOf(session.id), repoOf(session)));

/** By `repositoryKey`. */
export const repositoriesIn = keepLast((records: readonly SessionRecord[]): Map<string, Repository> => {
  const byKey = new Map(records.map(({ session }) => [repositoryKey(session), session]));
  const all = Array.from(byKey, ([key, session]) => {
    const [host, path] = [hostOf(session.id), repoOf(session)];
    const folders = path.split('/').filter(Boolean);
    // From the whole path down to the folder's name.
    const names = [path, ...folders.map((_, index) => folders.slice(index).join('/'))];
    const sortKey = `${host ?? ''}\0${folders.at(-1)?.toLowerCase()}\0${path}`;
    return { key, sortKey, names: names.map((name) => qualified(host, name)) };
  }).sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1));

  const uses = new Map<string, number>();
  for (const name of all.flatMap(({ names }) => names)) uses.set(name, (uses.get(name) ?? 0) + 1);
  return new Map(
    all.map(({ key, names }, place) => [
      key,
      { name: names.findLast((name) => uses.get(name) === 1) ?? key, place },
    ]),
  );
});
