import type { SessionRecord } from '../../model/overview.ts';
import type { Session } from '../../model/session.ts';
import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import type { Change } from '../core/change.ts';
import { keepLast } from '../core/memo.ts';
import { perScene, recordsOf, type Scene } from '../core/scene.ts';
import { pathThere } from '../machines/machines.ts';
import { FOLLOWING, type Reading } from '../transcript/reading.ts';

declare module '../core/view.ts' {
  interface View {
    /** Session ids, as the list shows them. */
    order: readonly string[];
    listTop: number;
    filter: Editor;
    /** In the selected session's transcript. */
    reading: Reading;
    /** The message under the cursor in its outbox. */
    message: string | null;
  }
}

export type ListedSubagent = Session['subagents'][number];

/** A session, or one of its sub-agents. */
export interface ListRow {
  record: SessionRecord;
  subagent: ListedSubagent | null;
}

/** Earlier ones that have ended are opened from the transcript. */
const LATEST_SUBAGENTS = 3;

/** The sessions that pass the filter, in order. Only typing the filter can take the selected one away. */
export const listedRecords = perScene((scene): SessionRecord[] => {
  const { order, filter, selected, focus } = scene.view;
  const all = inOrder(recordsOf(scene), order);
  const query = editorText(filter);
  const isListed = ({ session }: SessionRecord) =>
    (session.id === selected && focus.type !== 'filter') ||
    matches(
      query,
      `${session.name} ${session.agent} ${session.profile ?? ''} ${session.state} ${pathThere(scene, session.id, session.cwd)}`,
    );
  return query === '' ? all : all.filter(isListed);
});

const inOrder = keepLast((records: readonly SessionRecord[], order: readonly string[]) => {
  const byId = new Map(records.map((record) => [record.session.id, record]));
  return order.flatMap((id) => byId.get(id) ?? []);
});

export function listRows(scene: Scene): ListRow[] {
  return rowsOf(listedRecords(scene), scene.view.reading.subagent?.id);
}

const rowsOf = keepLast((records: SessionRecord[], reading: string | undefined): ListRow[] => {
  const isListed = ({ id, status }: ListedSubagent, index: number, all: ListedSubagent[]) =>
    status === 'running' || id === reading || index >= all.length - LATEST_SUBAGENTS;
  return records.flatMap((record) =>
    [null, ...record.session.subagents.filter(isListed)].map((subagent) => ({ record, subagent })),
  );
});

/** The index of the sub-agent being read if it has a row, else of the selected session, else -1. */
export const cursorRow = perScene((scene): number => {
  const { selected, reading } = scene.view;
  return listRows(scene).findLastIndex(
    ({ record, subagent }) =>
      record.session.id === selected && (!subagent || subagent.id === reading.subagent?.id),
  );
});

/** Whether the text holds every word of the query. */
export function matches(query: string, text: string): boolean {
  const lower = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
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
