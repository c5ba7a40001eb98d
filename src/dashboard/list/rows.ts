import type { SessionRecord } from '../../model/overview.ts';
import { editorText } from '../../terminal/editor/editor.ts';
import type { Change } from '../change.ts';
import { shortPath } from '../format.ts';
import { perScene, recordsOf, type Scene } from '../scene.ts';
import { FOLLOWING } from '../view.ts';

/** The sessions that pass the filter, in order. Only typing the filter can take the selected one away. */
export const listedRecords = perScene((scene): SessionRecord[] => {
  const { order, filter, selected, focus } = scene.view;
  const byId = new Map(recordsOf(scene).map((record) => [record.session.id, record]));
  const query = editorText(filter);
  const isListed = ({ session }: SessionRecord) =>
    (session.id === selected && focus.type !== 'filter') ||
    matches(
      query,
      `${session.name} ${session.agent} ${session.state} ${shortPath(session.cwd, { home: scene.home })}`,
    );
  return order.flatMap((id) => byId.get(id) ?? []).filter((record) => query === '' || isListed(record));
});

/** Whether the text holds every word of the query. */
export function matches(query: string, text: string): boolean {
  const lower = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

export function select({ view }: Scene, selected: string | null): Change {
  return selected === view.selected ? {} : { selected, reading: FOLLOWING, message: null };
}
