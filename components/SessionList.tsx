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
import { editorText } from '../src/terminal/editor/editor.ts';
import { emptyLine, groupHeading, outOfSightLine, titleLine } from './list/headings.ts';
import { Part, Row, Rows } from './Rows.tsx';
import { type Cursor, pointer, SessionRow, SubagentRow } from './SessionRow.tsx';
import { steady } from './steady.ts';

const MINUTE = 60_000;

export const SessionList = steady(function SessionList({ scene }) {
  const { listWidth: width, body } = layoutOf(scene);
  const { hasTitle, shown, outOfSight } = listWindow(scene);
  const before = [
    ...(hasTitle ? [titleLine(scene, width - 2)] : []),
    ...(shown.length > 0 ? [] : [emptyLine(scene)]),
  ];
  return (
    <Part width={width} height={body}>
      <Rows lines={before} width={width} />
      {shown.map((row) => drawRow(scene, row, width - 1))}
      <Rows lines={outOfSight ? [outOfSightLine(scene, outOfSight, width - 2)] : []} width={width} />
    </Part>
  );
});

/** A session's row gets plain values and no scene, so that it is drawn again only when one of them changes. */
function drawRow(scene: Scene, row: ListRow, width: number) {
  const { view, now } = scene;
  const cursor: Cursor = row !== rowAtCursor(scene) ? null : view.pane === 'list' ? 'active' : 'resting';
  if (row.type === 'heading') {
    const line = [pointer(cursor), ...groupHeading(scene, row.group, width - 1)];
    return <Row key={`heading ${row.group.key}`} line={line} width={width} />;
  }
  const { session } = row.record;
  const stale = staleness(scene, session.id);
  if (row.type === 'subagent') {
    const key = `${session.id} ${row.subagent.id}`;
    return (
      <SubagentRow key={key} subagent={row.subagent} cursor={cursor} isStale={stale !== null} width={width} />
    );
  }
  return (
    <SessionRow
      key={session.id}
      record={row.record}
      age={formatAge(now - session.stateSince)}
      warning={watchdogWarning(session, now)}
      background={summarizeTasks(session.background ?? [], now)}
      goalTime={session.goal ? now - (now % MINUTE) : 0}
      cursor={cursor}
      isUnderParent={row.isUnderParent}
      isMarked={view.marked.length > 0 ? view.marked.includes(session.id) : null}
      hasDraft={editorText(draftOf(view, session.id)) !== '' || commentsOf(view, session.id).length > 0}
      overlaps={overlapsIn(scene).has(session)}
      stale={stale}
      spoken={scene.spoken}
      width={width}
      height={listWindow(scene).heightOf(row)}
    />
  );
}
