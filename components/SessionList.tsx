import { layoutOf, type Scene } from '../src/dashboard/core/scene.ts';
import { type ListRow, rowAtCursor } from '../src/dashboard/list/rows.ts';
import { listWindow } from '../src/dashboard/list/window.ts';
import { staleness } from '../src/dashboard/machines/machines.ts';
import { watchdogWarning } from '../src/dashboard/session/watchdogs.ts';
import { commentsOf } from '../src/dashboard/work/comments.ts';
import { overlapsIn } from '../src/dashboard/work/summary.ts';
import { draftOf } from '../src/dashboard/writing/drafts.ts';
import { summarizeTasks } from '../src/model/background.ts';
import { formatAge } from '../src/model/format.ts';
import { MINUTE } from '../src/model/time-units.ts';
import { editorText } from '../src/terminal/editor/editor.ts';
import type { Line } from '../src/terminal/styled.ts';
import { emptyLine, groupHeading, outOfSightLine, titleLine } from './list/headings.ts';
import { type Cursor, pointer, sessionLines, subagentLine } from './list/session-row.ts';
import { Block, Part, Rows, rowText } from './Rows.tsx';
import { steady } from './steady.ts';

export const SessionList = steady(['stream', 'typing'], function SessionList({ scene }) {
  const { listWidth: width, body } = layoutOf(scene);
  const { hasTitle, shown, outOfSight } = listWindow(scene);
  const before = [
    ...(hasTitle ? [titleLine(scene, width - 2)] : []),
    ...(shown.length > 0 ? [] : [emptyLine(scene)]),
  ];
  return (
    <Part width={width} height={body}>
      <Rows lines={before} width={width} />
      <Block
        rows={shown.flatMap((row) => linesOf(scene, row, width - 1)).map((line) => rowText(line, width - 1))}
      />
      <Rows lines={outOfSight ? [outOfSightLine(scene, outOfSight, width - 2)] : []} width={width} />
    </Part>
  );
});

function linesOf(scene: Scene, row: ListRow, width: number): Line[] {
  const { view, now } = scene;
  const cursor: Cursor = row !== rowAtCursor(scene) ? null : view.pane === 'list' ? 'active' : 'resting';
  if (row.type === 'heading') return [[pointer(cursor), ...groupHeading(scene, row.group, width - 1)]];
  const { session } = row.record;
  const stale = staleness(scene, session.id);
  if (row.type === 'subagent') return [subagentLine(row.subagent, cursor, stale !== null)];
  return sessionLines({
    record: row.record,
    age: formatAge(now - session.stateSince),
    warning: watchdogWarning(session, now),
    background: summarizeTasks(session.background ?? [], now),
    goalTime: session.goal ? now - (now % MINUTE) : 0,
    cursor,
    isUnderParent: row.isUnderParent,
    isMarked: view.marked.length > 0 ? view.marked.includes(session.id) : null,
    hasDraft: editorText(draftOf(view, session.id)) !== '' || commentsOf(view, session.id).length > 0,
    overlaps: overlapsIn(scene).has(session),
    stale,
    spoken: scene.spoken,
    width,
    height: listWindow(scene).heightOf(row),
  });
}
