/** The sessions of each repository, as far as the filter and the archive let them into the list. */

import type { SessionRecord } from '../../model/overview.ts';
import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import { keepLast } from '../core/memo.ts';
import { perScene, recordsOf, type Scene } from '../core/scene.ts';
import { pathThere } from '../machines/machines.ts';
import { matches } from './matches.ts';
import { recordsById } from './order.ts';
import { repositoriesIn, repositoryKey } from './repositories.ts';

declare module '../core/view.ts' {
  interface View {
    filter: Editor;
    /** The keys of the groups that are folded. */
    folded: readonly string[];
    /** Set while the archive is shown. `from` is where the cursor was before. */
    archive: { from: string | null } | null;
  }
}

export interface Group {
  key: string;
  /** Null while all sessions in its part of the list are in one repository. Not yet cleaned. */
  repository: string | null;
  isArchive: boolean;
  isFolded: boolean;
  records: SessionRecord[];
}

export function hasHeading({ repository, isArchive }: Group): boolean {
  return repository !== null || isArchive;
}

/** The archive's come last. */
export const allGroups = perScene((scene) => {
  const { order, archiveOrder, folded } = scene.view;
  return group(recordsOf(scene), order, archiveOrder, folded);
});

const group = keepLast(
  (
    records: readonly SessionRecord[],
    order: readonly string[],
    archiveOrder: readonly string[],
    folded: readonly string[],
  ): Group[] => {
    const repositories = repositoriesIn(records);
    return [order, archiveOrder].flatMap((ids, part) => {
      const isArchive = part === 1;
      const members = new Map<string, SessionRecord[]>();
      for (const record of ids.flatMap((id) => recordsById(records).get(id) ?? [])) {
        const key = repositoryKey(record.session);
        if (!members.get(key)?.push(record)) members.set(key, [record]);
      }
      const isNamed = (isArchive ? repositories : members).size > 1;
      return Array.from(members, ([place, records]) => {
        const key = isArchive ? `archive ${place}` : place;
        const repository = isNamed ? (repositories.get(place)?.name ?? place) : null;
        return {
          key,
          repository,
          isArchive,
          isFolded: (isNamed || isArchive) && folded.includes(key),
          records,
        };
      });
    });
  },
);

export function isFiltered({ view }: Scene): boolean {
  return editorText(view.filter) !== '';
}

/**
 * A filter looks into the archive and into folded groups too. The selected session is always among them,
 * however the person came to it: only typing the filter can take it away.
 */
export const listedGroups = perScene((scene): Group[] => {
  const { filter, selected, focus, archive, archiveOrder } = scene.view;
  if (!isFiltered(scene)) {
    const visited = selected !== null && archiveOrder.includes(selected) ? selected : null;
    return archive ? allGroups(scene) : withoutArchive(allGroups(scene), visited);
  }
  const query = editorText(filter);
  return allGroups(scene).flatMap((each) => {
    const records = each.records.filter(
      ({ session: { id, name, agent, profile, state, cwd } }) =>
        (id === selected && focus.type !== 'filter') ||
        matches(
          query,
          `${name} ${agent} ${profile ?? ''} ${state} ${pathThere(scene, id, cwd)} ${headingWords(each)}`,
        ),
    );
    return records.length > 0 ? [{ ...each, isFolded: false, records }] : [];
  });
});

/** A worktree's directory need not name its repository. */
function headingWords({ repository, isArchive }: Group): string {
  return `${repository ?? ''}${isArchive ? ' archived' : ''}`;
}

const withoutArchive = keepLast((groups: Group[], visited: string | null) =>
  groups.flatMap((each) => {
    if (!each.isArchive) return [each];
    const records = each.records.filter(({ session }) => session.id === visited);
    return records.length > 0 ? [{ ...each, isFolded: false, records }] : [];
  }),
);
