/** The list's rows, and the cursor among them. */

import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import type { Change } from '../core/change.ts';
import { keepLast } from '../core/memo.ts';
import { perScene, type Scene } from '../core/scene.ts';
import { FOLLOWING, type Reading } from '../transcript/reading.ts';
import { type Group, hasHeading, listedGroups } from './groups.ts';

export { matches } from './matches.ts';

declare module '../core/view.ts' {
  interface View {
    /** The key of the folded group that has the cursor while no session is selected. */
    heading: string | null;
    /** In the selected session's transcript. */
    reading: Reading;
    /** The message under the cursor in its outbox. */
    message: string | null;
  }
}

export type ListedSubagent = Session['subagents'][number];

export type ListRow = { group: Group } & (
  | { type: 'heading' }
  | { type: 'session'; record: SessionRecord; isUnderParent: boolean }
  | { type: 'subagent'; record: SessionRecord; subagent: ListedSubagent }
);

/** Earlier ones that have ended are opened from the transcript. */
const LATEST_SUBAGENTS = 3;

/** Of a folded group, only the selected session has a row. */
export const listRows = perScene((scene): ListRow[] => {
  const { selected, reading } = scene.view;
  const groups = listedGroups(scene);
  const isFoldedAway = groups.some(
    ({ isFolded, records }) => isFolded && records.some(({ session }) => session.id === selected),
  );
  return rowsOf(groups, isFoldedAway ? selected : null, reading.subagent?.id);
});

const rowsOf = keepLast((groups: Group[], visited: string | null, reading: string | undefined) => {
  const isListed = ({ id, status }: ListedSubagent, index: number, all: ListedSubagent[]) =>
    status === 'running' || id === reading || index >= all.length - LATEST_SUBAGENTS;
  const rows: ListRow[] = [];
  for (const group of groups) {
    if (hasHeading(group)) rows.push({ type: 'heading', group });
    let head: string | undefined;
    for (const record of group.records) {
      if (group.isFolded && record.session.id !== visited) continue;
      const isUnderParent = head !== undefined && record.session.parent === head;
      if (!isUnderParent) head = record.session.id;
      rows.push({ type: 'session', group, record, isUnderParent });
      for (const subagent of record.session.subagents.filter(isListed))
        rows.push({ type: 'subagent', group, record, subagent });
    }
  }
  return rows;
});

/** The cursor passes over the heading of an open group, which would cost a key and empty the pane. */
export function takesCursor({ type, group }: ListRow): boolean {
  return type !== 'heading' || group.isFolded;
}

/** The index of the sub-agent being read if it has a row, else of the selected session or heading, else -1. */
export const cursorRow = perScene((scene): number => {
  const { selected, heading, reading } = scene.view;
  return listRows(scene).findLastIndex((row) => {
    if (row.type === 'heading') return selected === null && row.group.key === heading && takesCursor(row);
    return (
      row.record.session.id === selected &&
      (row.type === 'session' || row.subagent.id === reading.subagent?.id)
    );
  });
});

export function rowAtCursor(scene: Scene): ListRow | undefined {
  return listRows(scene)[cursorRow(scene)];
}

export function select(
  { view }: Scene,
  selected: string | null,
  subagent: ListedSubagent | null = null,
): Change {
  if (selected === view.selected && subagent?.id === view.reading.subagent?.id) return {};
  const reading = subagent
    ? { ...FOLLOWING, subagent: { id: subagent.id, name: subagent.name, parent: null } }
    : FOLLOWING;
  return { selected, reading, message: null };
}

export function selectRow(scene: Scene, row: ListRow | undefined): Change {
  if (!row) return select(scene, null);
  if (row.type === 'heading') return { ...select(scene, null), heading: row.group.key };
  return select(scene, row.record.session.id, row.type === 'subagent' ? row.subagent : null);
}
